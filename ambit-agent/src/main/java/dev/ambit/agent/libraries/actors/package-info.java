/** Pekko and Akka. */
@NullMarked
package dev.ambit.agent.libraries.actors;

import org.jspecify.annotations.NullMarked;
