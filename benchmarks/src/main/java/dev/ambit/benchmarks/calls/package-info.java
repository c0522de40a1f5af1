/** Short calls, and the JVM that repeats one of them. */
@NullMarked
package dev.ambit.benchmarks.calls;

import org.jspecify.annotations.NullMarked;
