/** Ambit for gRPC. Start at {@link dev.ambit.grpc.ScopeInterceptor}. */
@NullMarked
package dev.ambit.grpc;

import org.jspecify.annotations.NullMarked;
