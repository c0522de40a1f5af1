/** Alibaba's TransmittableThreadLocal. */
@NullMarked
package dev.ambit.agent.libraries.ttl;

import org.jspecify.annotations.NullMarked;
