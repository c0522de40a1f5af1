/** The second set of the trial's libraries. No two sets share a library. */
@NullMarked
package dev.ambit.libraries.trial.second;

import org.jspecify.annotations.NullMarked;
