/** Checks of what users are given: the public API and the docs. */
@NullMarked
package dev.ambit.release;

import org.jspecify.annotations.NullMarked;
