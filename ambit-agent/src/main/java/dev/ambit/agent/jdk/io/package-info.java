/** The JDK's HTTP client. */
@NullMarked
package dev.ambit.agent.jdk.io;

import org.jspecify.annotations.NullMarked;
