/** A generator's step and a fiber's switch, each beside what it is to be compared with. */
@NullMarked
package dev.ambit.benchmarks.coroutines;

import org.jspecify.annotations.NullMarked;
