/** Stand-ins, as in {@link dev.ambit.agent.jdk.internal.misc}. */
@NullMarked
package dev.ambit.agent.jdk.internal.vm;

import org.jspecify.annotations.NullMarked;
