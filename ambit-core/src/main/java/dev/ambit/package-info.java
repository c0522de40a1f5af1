/**
 * An identity for the operation that code belongs to, and the state that goes with it. Start at
 * {@link dev.ambit.Scope}.
 *
 * <p>Unless a parameter is marked nullable, passing null throws {@link NullPointerException}.
 */
@NullMarked
package dev.ambit;

import org.jspecify.annotations.NullMarked;
