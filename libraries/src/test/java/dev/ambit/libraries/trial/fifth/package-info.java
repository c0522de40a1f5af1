/** The fifth set of the trial's libraries. No two sets share a library. */
@NullMarked
package dev.ambit.libraries.trial.fifth;

import org.jspecify.annotations.NullMarked;
