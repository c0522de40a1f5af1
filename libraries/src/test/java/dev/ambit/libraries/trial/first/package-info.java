/** The first half of the trial's libraries. Neither half has a library of the other. */
@NullMarked
package dev.ambit.libraries.trial.first;

import org.jspecify.annotations.NullMarked;
