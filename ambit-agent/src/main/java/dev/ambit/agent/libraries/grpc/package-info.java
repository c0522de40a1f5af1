/** gRPC. */
@NullMarked
package dev.ambit.agent.libraries.grpc;

import org.jspecify.annotations.NullMarked;
