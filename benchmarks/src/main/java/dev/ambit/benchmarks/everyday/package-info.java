/** The calls that have no peer with the same job, with a baseline where there is one. */
@NullMarked
package dev.ambit.benchmarks.everyday;

import org.jspecify.annotations.NullMarked;
