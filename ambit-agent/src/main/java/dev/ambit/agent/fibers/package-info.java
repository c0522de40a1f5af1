/** The fast switch between a fiber and its resumer. */
@NullMarked
package dev.ambit.agent.fibers;

import org.jspecify.annotations.NullMarked;
