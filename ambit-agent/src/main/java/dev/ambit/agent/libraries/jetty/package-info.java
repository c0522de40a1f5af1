/** Jetty. */
@NullMarked
package dev.ambit.agent.libraries.jetty;

import org.jspecify.annotations.NullMarked;
