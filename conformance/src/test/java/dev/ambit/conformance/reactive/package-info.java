/** Scenarios for reactive libraries, futures and coroutines. */
@NullMarked
package dev.ambit.conformance.reactive;

import org.jspecify.annotations.NullMarked;
