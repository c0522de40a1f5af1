/** Scenarios for servers, transports, clients and connection pools. */
@NullMarked
package dev.ambit.conformance.servers;

import org.jspecify.annotations.NullMarked;
