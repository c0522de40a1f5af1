/** Micro-benchmarks that do the same work with Ambit and with each peer. */
@NullMarked
package dev.ambit.benchmarks;

import org.jspecify.annotations.NullMarked;
