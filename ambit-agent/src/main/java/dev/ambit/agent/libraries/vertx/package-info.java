/** Vert.x. */
@NullMarked
package dev.ambit.agent.libraries.vertx;

import org.jspecify.annotations.NullMarked;
