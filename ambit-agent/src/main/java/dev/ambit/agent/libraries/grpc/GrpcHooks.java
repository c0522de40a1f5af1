package dev.ambit.agent.libraries.grpc;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ModularTable;

/**
 * gRPC. Each call has an executor of its own for its listener, which keeps the call's frame. A call
 * that waits for the channel keeps the frame itself until it makes that executor.
 */
public final class GrpcHooks extends ModularTable {
  private static final String INTERNAL = "io/grpc/internal/";
  private static final String CORE = INTERNAL + "GrpcUtil";

  public GrpcHooks() {
    Action capture = call(Tokens.class, "capture", THIS);
    Action enter = call(Tokens.class, "enter", THIS);
    Action enterOnce = call(Tokens.class, "redeem", THIS);
    inJarOf(CORE, INTERNAL + "SerializingExecutor")
        .withAttachment()
        .method("<init>")
        .onReturn(capture)
        .method("schedule", "run")
        .runIn(enter);
    inJarOf(CORE, INTERNAL + "SerializeReentrantCallsDirectExecutor")
        .withAttachment()
        .method("<init>")
        .onReturn(capture)
        .method("execute")
        .runIn(enter);
    inJarOf(CORE, INTERNAL + "ClientCallImpl")
        .method("closeObserver")
        .onExit(call(Tokens.class, "drop", field("callExecutor")));
    inJarOf(CORE, INTERNAL + "DelayedClientCall")
        .withAttachment()
        .method("<init>")
        .onReturn(capture)
        .method("cancel(Lio/grpc/Status;")
        .runIn(enterOnce);
    inJarOf(CORE, INTERNAL + "ManagedChannelImpl$RealChannel$PendingCall")
        .method("reprocess")
        .runIn(enterOnce);

    // Whoever comes first does the whole channel's work.
    in("io/grpc/SynchronizationContext").method("drain").runInRoot();
    // An in-process server is called on its client's thread.
    inJarOf(CORE, INTERNAL + "ServerImpl$ServerTransportListenerImpl")
        .method("streamCreated")
        .runInRoot();
  }
}
