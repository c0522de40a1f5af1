/** The JDK's HTTP client, asynchronous channels and child processes. */
@NullMarked
package dev.ambit.agent.jdk.io;

import org.jspecify.annotations.NullMarked;
