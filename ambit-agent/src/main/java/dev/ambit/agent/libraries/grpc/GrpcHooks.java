package dev.ambit.agent.libraries.grpc;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;

/**
 * gRPC. Each call has an executor of its own for its listener, which keeps the call's frame. A call
 * that waits for the channel keeps the frame itself until it makes that executor.
 */
public final class GrpcHooks extends Table {
  public GrpcHooks() {
    core("SerializingExecutor").owned("schedule", "run");
    core("SerializeReentrantCallsDirectExecutor").owned("execute");
    core("ClientCallImpl")
        .method("closeObserver")
        .onExit(call(Tokens.class, "drop", field("callExecutor")));
    core("DelayedClientCall").ownedLast("cancel(Lio/grpc/Status;");
    core("ManagedChannelImpl$RealChannel$PendingCall")
        .runIn(call(Tokens.class, "redeem", THIS), "reprocess");
    // Whoever comes first does the whole channel's work.
    in("io/grpc/SynchronizationContext").shared("drain");
    // An in-process server is called on its client's thread.
    core("ServerImpl$ServerTransportListenerImpl").shared("streamCreated");
  }

  private ClassHooks core(String name) {
    return inJarOf("io/grpc/internal/GrpcUtil", "io/grpc/internal/" + name);
  }
}
