/** What the measured programs share. */
@NullMarked
package dev.ambit.benchmarks;

import org.jspecify.annotations.NullMarked;
