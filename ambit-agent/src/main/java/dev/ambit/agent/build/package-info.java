/** Runs in the build, and is left out of the jar. */
@NullMarked
package dev.ambit.agent.build;

import org.jspecify.annotations.NullMarked;
