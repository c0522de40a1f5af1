/** Netty. */
@NullMarked
package dev.ambit.agent.libraries.netty;

import org.jspecify.annotations.NullMarked;
