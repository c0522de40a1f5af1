/** Where code runs: a thread's cell, the frame in it, and the hand-offs that move frames. */
@NullMarked
package dev.ambit.engine.frames;

import org.jspecify.annotations.NullMarked;
