/** An application's own per-thread state, made to follow tasks. */
@NullMarked
package dev.ambit.conformance.adoption;

import org.jspecify.annotations.NullMarked;
