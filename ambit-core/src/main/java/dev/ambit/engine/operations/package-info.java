/** An operation's holds, cancellation, services, usage and end. */
@NullMarked
package dev.ambit.engine.operations;

import org.jspecify.annotations.NullMarked;
