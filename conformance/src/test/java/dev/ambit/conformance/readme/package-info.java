/** The README's example. */
@NullMarked
package dev.ambit.conformance.readme;

import org.jspecify.annotations.NullMarked;
