/**
 * Rewrites each method that takes a generator's {@code Emitter} into a state machine.
 *
 * <p>Only method bodies change. The saved state lives in the emitter, so a class gains no member,
 * can be rewritten after it was loaded, and comes out with the same shape at each retransformation.
 */
@NullMarked
package dev.ambit.agent.generators;

import org.jspecify.annotations.NullMarked;
