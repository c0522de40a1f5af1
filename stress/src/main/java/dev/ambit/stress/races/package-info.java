/** Races between two threads, for jcstress. */
@NullMarked
package dev.ambit.stress.races;

import org.jspecify.annotations.NullMarked;
