package dev.ambit.agent.jdk.io;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.Table;

/** The JDK's asynchronous socket and file channels. A channel may keep its last handler. */
public final class AsyncChannelHooks extends Table {
  private static final String IMPL = "sun/nio/ch/Asynchronous";
  private static final String TRANSFER = "(Ljava/nio/ByteBuffer;JLjava/lang/Object;";

  private static final String ACCEPT = "accept(Ljava/lang/Object;";

  public AsyncChannelHooks() {
    in(IMPL + "SocketChannelImpl")
        .callbackOnce(2, "connect(Ljava/net/SocketAddress;Ljava/lang/Object;")
        .callbackOnce(6, "read(Z", "write(Z")
        .withAttachment()
        .method("read(Z")
        .onEntry(call(ReadLoops.class, "reading", THIS, argument(6)))
        .method("write(Z")
        .onEntry(call(ReadLoops.class, "writing", THIS));
    // Anyone may be the next to connect.
    in(IMPL + "ServerSocketChannelImpl").shared(ACCEPT).callbackOnce(1, ACCEPT);
    in(IMPL + "FileChannelImpl")
        .callbackOnce(3, "read" + TRANSFER, "write" + TRANSFER)
        .callbackOnce(4, "lock(JJZLjava/lang/Object;");
    // A group's event loops are endless tasks on a pool.
    in(IMPL + "ChannelGroupImpl").shared("startThreads", "threadExit");
  }
}
