package dev.ambit.agent.libraries.netty;

import static dev.ambit.agent.rules.TrampolineRows.drainLoop;
import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.rules.Trampolines;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ModularTable;

/** Netty's executors, promises, timer and channels. */
public final class NettyHooks extends ModularTable {
  private static final String CONCURRENT = "io/netty/util/concurrent/";
  private static final String CHANNELS = "io/netty/channel/";
  private static final String TRANSPORT = CHANNELS + "Channel";

  private final Action offer = call(NettyLoops.class, "offer", THIS, RECEIVER, callArgument(0));
  private final Action remove = call(NettyLoops.class, "remove", RECEIVER, callArgument(0));

  public NettyHooks() {
    executors();
    timers();
    in(CONCURRENT + "DefaultPromise")
        .withAttachment()
        .method("addListener0")
        .onReturn(call(NettyPromises.class, "listenerAdded", THIS, argument(0)))
        .method("removeListener0")
        .onReturn(call(NettyPromises.class, "listenerRemoved", THIS, argument(0)))
        .method("notifyListenersNow")
        .runInRoot()
        .method("notifyListener0")
        .runIn(call(NettyPromises.class, "enterListener", argument(0), argument(1)))
        .method("notifyProgressiveListener0")
        .runIn(call(NettyPromises.class, "enterProgress", argument(0), argument(1)));
    channels();
  }

  private void executors() {
    // Some executors are driven by a thread of the user's.
    in(CONCURRENT + "AbstractEventExecutor").method("safeExecute").runInRoot();
    in(CONCURRENT + "SingleThreadEventExecutor")
        .method("doStartThread")
        .runInRoot()
        .method("offerTask")
        .insteadOfCall("Queue.offer", offer)
        .method("removeTask")
        .insteadOfCall("Queue.remove", remove)
        .method("drainTasks")
        .afterCall("Queue.poll", call(NettyLoops.class, "discarded", RESULT));
    inJarOf(TRANSPORT, CHANNELS + "SingleThreadEventLoop")
        .method("executeAfterEventLoopIteration")
        .insteadOfCall("Queue.offer", offer)
        .method("removeAfterEventLoopIterationTask")
        .insteadOfCall("Queue.remove", remove);
    in(CHANNELS + "ManualIoEventLoop")
        .methodIfPresent("execute")
        .insteadOfCall("Queue.add", offer)
        .insteadOfCall("Queue.remove", remove);
    in(CONCURRENT + "GlobalEventExecutor").method("addTask").insteadOfCall("Queue.add", offer);
    drainLoop(
            in(CONCURRENT + "NonStickyEventExecutorGroup$NonStickyOrderedEventExecutor"), "execute")
        .insteadOfCall(
            "Queue.offer", call(NettyLoops.class, "offerToDrain", THIS, RECEIVER, callArgument(0)));
    in(CONCURRENT + "ImmediateEventExecutor")
        .method("execute")
        .beforeCall(
            "Queue.add", call(Trampolines.class, "once", callArgument(0)).into(callArgument(0)))
        .inRootFromCall("Queue.poll");
  }

  private void timers() {
    in(CONCURRENT + "PromiseTask")
        .method("cancel")
        .onReturn(call(NettyPromises.class, "cancelled", THIS, RESULT));
    in(CONCURRENT + "ScheduledFutureTask")
        .method("<init>")
        .onReturn(call(NettyPromises.class, "scheduled", THIS, field("periodNanos")))
        .method("run")
        .beforeCall(".runTask", call(NettyPromises.class, "enterTask", THIS).into(SAVED))
        .onExit(call(NettyPromises.class, "leaveTask", SAVED));
    in(CONCURRENT + "AbstractScheduledEventExecutor")
        .method("schedule(L" + CONCURRENT + "ScheduledFutureTask;")
        .onThrow(call(NettyPromises.class, "rejected", argument(0)));
    in("io/netty/util/HashedWheelTimer$HashedWheelTimeout")
        .withAttachment()
        .method("<init>")
        .onReturn(call(Tokens.class, "capture", THIS))
        .method("run")
        .runIn(call(Tokens.class, "redeem", THIS))
        .method("cancel")
        .onReturn(call(Tokens.class, "dropIf", RESULT, THIS));
  }

  /**
   * A channel outlives the operation that opened it and may carry several at once. A write passes
   * through the handlers in its writer's scope. Whatever may touch the messages of others, or set a
   * handler's timers going, is in the root; and so therefore is every event from the transport.
   */
  private void channels() {
    inJarOf(TRANSPORT, CHANNELS + "AbstractChannel$AbstractUnsafe").method("register").runInRoot();
    inJarOf(TRANSPORT, CHANNELS + "DefaultChannelPipeline$HeadContext")
        .method("bind", "connect", "disconnect", "close", "deregister", "write")
        .runInRoot();
    inJarOf(TRANSPORT, CHANNELS + "AbstractChannelHandlerContext")
        .method("callHandlerAdded", "callHandlerRemoved", "read()", "flush()")
        .runInRoot()
        // The flush of writeAndFlush, in 4.1 and in 4.2.
        .methodIfPresent("invokeFlush0")
        .runInRoot()
        .methodIfPresent("write(Ljava/lang/Object;Z")
        .inRootFromCall(".flush");
    inJarOf(TRANSPORT, CHANNELS + "pool/FixedChannelPool").method("runTaskQueue").runInRoot();
  }
}
