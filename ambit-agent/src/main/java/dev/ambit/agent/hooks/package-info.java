/** The hook tables: one for each area of the JDK, and one for each library. */
@NullMarked
package dev.ambit.agent.hooks;

import org.jspecify.annotations.NullMarked;
