/** Runs every benchmark and writes the figures into the docs. */
@NullMarked
package dev.ambit.benchmarks.report;

import org.jspecify.annotations.NullMarked;
