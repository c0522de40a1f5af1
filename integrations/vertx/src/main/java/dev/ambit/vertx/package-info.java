/** Ambit for Vert.x Web 4.5 and 5. Start at {@link dev.ambit.vertx.ScopeHandler}. */
@NullMarked
package dev.ambit.vertx;

import org.jspecify.annotations.NullMarked;
