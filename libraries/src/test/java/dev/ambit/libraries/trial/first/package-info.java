/** The first set of the trial's libraries. No two sets share a library. */
@NullMarked
package dev.ambit.libraries.trial.first;

import org.jspecify.annotations.NullMarked;
