/** Starts the agent: defines the engine in {@code java.base}, and installs every feature. */
@NullMarked
package dev.ambit.agent.boot;

import org.jspecify.annotations.NullMarked;
