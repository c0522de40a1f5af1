/**
 * Code that suspends and resumes, and is in the scope that created it whoever resumes it.
 *
 * <p>Unless a method says otherwise, a null argument causes a {@code NullPointerException}.
 */
@NullMarked
package dev.ambit.coroutines;

import org.jspecify.annotations.NullMarked;
