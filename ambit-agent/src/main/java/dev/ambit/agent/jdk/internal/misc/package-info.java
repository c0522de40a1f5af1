/**
 * Stand-ins for internal classes of the JDK, which {@code --release} hides from the compiler. The
 * build leaves them out of the jar and points their callers at the real classes.
 */
@NullMarked
package dev.ambit.agent.jdk.internal.misc;

import org.jspecify.annotations.NullMarked;
