/** The JDK's pools, their queues, and its timers. */
@NullMarked
package dev.ambit.agent.jdk.pools;

import org.jspecify.annotations.NullMarked;
