/** The second half of the trial's libraries. Neither half has a library of the other. */
@NullMarked
package dev.ambit.libraries.trial.second;

import org.jspecify.annotations.NullMarked;
