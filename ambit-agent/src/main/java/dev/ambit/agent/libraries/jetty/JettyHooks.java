package dev.ambit.agent.libraries.jetty;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.jdk.pools.Parcel;
import dev.ambit.agent.jdk.pools.PoolSites;
import dev.ambit.agent.jdk.pools.Pools;
import dev.ambit.agent.jdk.pools.Shift;
import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.Operand;
import java.util.List;

/** Jetty's pools. Its virtual-thread executors are the JDK's. */
public final class JettyHooks extends Table {
  private static final String JETTY = "org/eclipse/jetty/";
  private static final String THREAD = JETTY + "util/thread/";
  private static final String POOL = THREAD + "QueuedThreadPool";
  private static final String IO = JETTY + "io/EndPoint";
  private static final String SERVER = JETTY + "server/Server";
  private static final String FROM_12_1 = JETTY + "server/handler/EagerContentHandler";

  public JettyHooks() {
    pool();
    reservedThreads();
    // One invoker serves all the requests of a connection.
    in(THREAD + "SerializedInvoker$Link")
        .owned("run")
        .afterCall("Link.next", call(Tokens.class, "moveOn", SAVED, RESULT).into(SAVED));
    sharedWork();
  }

  private void pool() {
    Action pack = call(Parcel.class, "orElse", SAVED, callArgument(0)).into(callArgument(0));
    Action open = call(Parcel.class, "open", RESULT).into(RESULT);
    in(JETTY + "util/BlockingArrayQueue").withAttachment();
    ClassHooks pool =
        in(POOL)
            .method("<init>(IIIILjava/util/concurrent/BlockingQueue;Ljava/lang/ThreadGroup;L")
            .onEntry(call(Tokens.class, "remember", argument(4)).into(SAVED))
            .onReturn(call(JettyQueues.class, "adopted", THIS, SAVED, field("_jobs")))
            .method("doStop")
            .afterCall("Queue.poll", open)
            .afterCall("Queue.poll", call(Pools.class, "polled", RECEIVER, RESULT))
            .shared("startThread")
            .method("?execute")
            .beforeCall(
                "Queue.put", call(Pools.class, "offering", RECEIVER, callArgument(0)).into(SAVED))
            .beforeCall("Queue.put", pack)
            .afterCall("Queue.put", call(Pools.class, "rejectionHandled", SAVED))
            .onThrow(call(Pools.class, "offerFailed", SAVED));
    PoolSites.offers(pool.method("execute"), "Queue.offer");
    pool.beforeCall("Queue.offer", pack);

    Operand jobs = field("this$0").field(POOL, "_jobs", "Ljava/util/concurrent/BlockingQueue;");
    in(POOL + "$Runner")
        .method("run")
        .onEntry(call(Shift.class, "begin", jobs, THIS).into(SAVED))
        .beforeCall(".idleJobPoll", call(Shift.class, "taking", SAVED))
        .afterCall(".idleJobPoll", open)
        .afterCall(".idleJobPoll", call(Shift.class, "took", SAVED, RESULT))
        .beforeCall("Queue.poll", call(Shift.class, "taking", SAVED))
        .afterCall("Queue.poll", open)
        .afterCall("Queue.poll", call(Shift.class, "took", SAVED, RESULT))
        .beforeCall(".doRunJob", call(Shift.class, "enterTask", SAVED))
        .afterCall(".doRunJob", call(Shift.class, "leaveTask", SAVED))
        .onThrow(call(Shift.class, "leaveTask", SAVED))
        .onExit(call(Shift.class, "end", SAVED));
  }

  private void reservedThreads() {
    in(THREAD + "ReservedThreadExecutor").shared("startReservedThread");
    in(THREAD + "ReservedThreadExecutor$ReservedThread")
        .withAttachment()
        .method("wakeup")
        .onEntry(call(Tokens.class, "issue", THIS))
        .method("run")
        .insteadOfCall("Runnable.run", call(Tokens.class, "run", THIS, RECEIVER))
        .onExit(call(Tokens.class, "drop", THIS));
  }

  /** What one request may set going, but serves others: selectors, connections and their timers. */
  private void sharedWork() {
    in(JETTY + "util/component/AbstractLifeCycle").shared("start()");
    in(THREAD + "strategy/AdaptiveExecutionStrategy").shared("dispatch", "tryProduce");
    inJarOf(IO, JETTY + "io/SelectorManager").shared("execute");
    inJarOf(IO, JETTY + "io/IdleTimeout").shared("scheduleIdleTimeout");
    inJarOf(IO, JETTY + "io/CyclicTimeout").shared("schedule");

    String connection = JETTY + "server/internal/HttpConnection";
    inJarOf(SERVER, connection).shared("onOpen", "onFillable");
    inJarOf(SERVER, connection + "$HttpStreamOverHTTP1").shared("succeeded", "failed");

    // The end of one request lets a waiting one in.
    in(JETTY + "server/handler/QoSHandler").since(FROM_12_1).shared("execute");
    inJarOf(SERVER, JETTY + "server/handler/ThreadLimitHandler$Remote").shared("release");
    for (String servlets : List.of("ee10/servlet/", "ee11/servlet/")) {
      inJarOf(JETTY + servlets + "ServletHolder", JETTY + servlets + "ServletChannelState")
          .shared("scheduleDispatch");
    }
    // A lazy servlet serves everyone, whichever request's dispatch first reaches it.
    for (String edition : List.of("ee8", "ee9", "ee10", "ee11")) {
      String servlets = JETTY + edition + "/servlet/";
      inJarOf(servlets + "ServletHandler", servlets + "ServletHolder").shared("initServlet");
    }
    for (String servlets : List.of("ee8/nested/", "ee9/nested/")) {
      inJarOf(JETTY + servlets + "ContextHandler", JETTY + servlets + "HttpChannelState")
          .shared("scheduleDispatch");
    }
  }
}
