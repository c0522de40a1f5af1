/** Cassandra's driver. */
@NullMarked
package dev.ambit.agent.libraries.cassandra;

import org.jspecify.annotations.NullMarked;
