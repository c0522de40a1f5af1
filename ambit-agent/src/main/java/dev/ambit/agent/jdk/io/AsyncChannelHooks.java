package dev.ambit.agent.jdk.io;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.weave.ClassHooks;
import dev.ambit.agent.weave.Table;

/** The JDK's asynchronous socket and file channels. */
public final class AsyncChannelHooks extends Table {
  private static final String IMPL = "sun/nio/ch/Asynchronous";

  public AsyncChannelHooks() {
    ClassHooks socket = in(IMPL + "SocketChannelImpl");
    bindHandler(socket, 2, "connect(Ljava/net/SocketAddress;Ljava/lang/Object;");
    bindHandler(socket, 6, "read(Z", "write(Z");
    bindHandler(in(IMPL + "ServerSocketChannelImpl"), 1, "accept(Ljava/lang/Object;");
    ClassHooks file = in(IMPL + "FileChannelImpl");
    String transfer = "(Ljava/nio/ByteBuffer;JLjava/lang/Object;";
    bindHandler(file, 3, "read" + transfer, "write" + transfer);
    bindHandler(file, 4, "lock(JJZLjava/lang/Object;");
    // A group's event loops are endless tasks on a pool.
    in(IMPL + "ChannelGroupImpl").method("startThreads", "threadExit").runInRoot();
  }

  private static void bindHandler(ClassHooks channel, int index, String... methods) {
    channel
        .method(methods)
        .onEntry(call(ChannelHandlers.class, "bind", argument(index)).into(argument(index)));
  }
}
