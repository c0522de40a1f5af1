/** Starts the measured JVMs, gives them turns, and writes the figures. */
@NullMarked
package dev.ambit.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
