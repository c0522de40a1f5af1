package dev.ambit.agent.libraries.netty;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.jdk.pools.Parcel;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.rules.Trampolines;
import dev.ambit.agent.weave.Action;

/** Netty's executors, promises, timer and channels. */
public final class NettyHooks extends Table {
  private static final String CONCURRENT = "io/netty/util/concurrent/";
  private static final String CHANNELS = "io/netty/channel/";
  private static final String TRANSPORT = CHANNELS + "Channel";

  private final Action offer = call(NettyLoops.class, "offer", THIS, RECEIVER, callArgument(0));
  private final Action remove = call(NettyLoops.class, "remove", RECEIVER, callArgument(0));

  public NettyHooks() {
    feature().callsBack(".operationComplete", ".operationProgressed", "TimerTask.run");
    executors();
    timers();
    in(CONCURRENT + "DefaultPromise")
        .withAttachment()
        .method("addListener0")
        .onReturn(call(NettyPromises.class, "listenerAdded", THIS, argument(0)))
        .method("removeListener0")
        .onReturn(call(NettyPromises.class, "listenerRemoved", THIS, argument(0)))
        .shared("notifyListenersNow")
        .runIn(
            call(NettyPromises.class, "enterListener", argument(0), argument(1)), "notifyListener0")
        .runIn(
            call(NettyPromises.class, "enterProgress", argument(0), argument(1)),
            "notifyProgressiveListener0");
    channels();
  }

  private void executors() {
    // Some executors are driven by a thread of the user's.
    in(CONCURRENT + "AbstractEventExecutor").shared("safeExecute");
    in(CONCURRENT + "SingleThreadEventExecutor")
        .shared("doStartThread")
        .method("offerTask")
        .insteadOfCall("Queue.offer", offer)
        .method("removeTask")
        .insteadOfCall("Queue.remove", remove)
        .method("drainTasks")
        .afterCall("Queue.poll", call(Parcel.class, "refused", RESULT));
    inJarOf(TRANSPORT, CHANNELS + "SingleThreadEventLoop")
        .method("executeAfterEventLoopIteration")
        .insteadOfCall("Queue.offer", offer)
        .method("removeAfterEventLoopIterationTask")
        .insteadOfCall("Queue.remove", remove);
    in(CHANNELS + "ManualIoEventLoop")
        .since(CHANNELS + "ManualIoEventLoop")
        .method("execute")
        .insteadOfCall("Queue.add", offer)
        .insteadOfCall("Queue.remove", remove);
    in(CONCURRENT + "GlobalEventExecutor").method("addTask").insteadOfCall("Queue.add", offer);
    in(CONCURRENT + "NonStickyEventExecutorGroup$NonStickyOrderedEventExecutor")
        .drainLoop("execute")
        .insteadOfCall(
            "Queue.offer", call(NettyLoops.class, "offerToDrain", THIS, RECEIVER, callArgument(0)));
    in(CONCURRENT + "ImmediateEventExecutor")
        .method("execute")
        .beforeCall(
            "Queue.add", call(Trampolines.class, "once", callArgument(0)).into(callArgument(0)))
        .sharedFrom("execute", "Queue.poll");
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
        .ownedLast("run")
        .method("cancel")
        .onReturn(call(Tokens.class, "dropIf", RESULT, THIS));
  }

  /**
   * A channel outlives the operation that opened it and may carry several at once. A write passes
   * through the handlers in its writer's scope. Whatever may touch the messages of others, or set a
   * handler's timers going, is in the root; and so therefore is every event from the transport.
   */
  private void channels() {
    inJarOf(TRANSPORT, CHANNELS + "AbstractChannel$AbstractUnsafe").shared("register");
    inJarOf(TRANSPORT, CHANNELS + "DefaultChannelPipeline$HeadContext")
        .shared("bind", "connect", "disconnect", "close", "deregister", "write");
    inJarOf(TRANSPORT, CHANNELS + "AbstractChannelHandlerContext")
        .shared("callHandlerAdded", "callHandlerRemoved", "read()", "flush()")
        // The flush of writeAndFlush.
        .shared("?invokeFlush0")
        .formerly("invokeFlush0")
        .sharedFrom("write(Ljava/lang/Object;Z", ".flush");
    inJarOf(TRANSPORT, CHANNELS + "pool/FixedChannelPool").shared("runTaskQueue");
  }
}
