/**
 * The general rules for code that no table knows. A loop that serves several operations leaves the
 * scope that happened to start it, and a task that passes through any executor or concurrent queue
 * runs in the scope that submitted it.
 */
@NullMarked
package dev.ambit.agent.workers;

import org.jspecify.annotations.NullMarked;
