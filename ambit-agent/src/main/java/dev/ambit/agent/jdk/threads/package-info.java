/** Platform and virtual threads, and the cell that each one has. */
@NullMarked
package dev.ambit.agent.jdk.threads;

import org.jspecify.annotations.NullMarked;
