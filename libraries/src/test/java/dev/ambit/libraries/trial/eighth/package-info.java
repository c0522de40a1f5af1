/** The eighth set of the trial's libraries. No two sets share a library. */
@NullMarked
package dev.ambit.libraries.trial.eighth;

import org.jspecify.annotations.NullMarked;
