package dev.ambit.agent.libraries.reactive;

import static dev.ambit.agent.libraries.reactive.SubscriberHooks.shares;
import static dev.ambit.agent.rules.TrampolineRows.QUEUING;
import static dev.ambit.agent.rules.TrampolineRows.drainLoop;
import static dev.ambit.agent.rules.TrampolineRows.holder;
import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.rules.Trampolines;
import dev.ambit.agent.weave.Table;

/**
 * Reactor's sharing operators, and those of its schedulers that are more than a JDK pool. Signals
 * are in {@link SubscriberHooks}.
 */
public final class ReactorHooks extends Table {
  private static final String PUBLISHER = "reactor/core/publisher/";
  private static final String SCHEDULER = "reactor/core/scheduler/";
  private static final String FROM_EXECUTOR = SCHEDULER + "ExecutorScheduler";
  private static final String VIRTUAL = SCHEDULER + "BoundedElasticThreadPerTaskScheduler";

  public ReactorHooks() {
    shares(in(PUBLISHER + "FluxPublish"), "connect", ".subscribe");
    shares(in(PUBLISHER + "FluxReplay"), "connect", ".subscribe");
    shares(in(PUBLISHER + "NextProcessor"), "add", ".subscribe");
    shares(in(PUBLISHER + "MonoCacheTime"), "subscribeOrReturn", ".subscribe");
    shares(in(PUBLISHER + "MonoCacheInvalidateIf"), "subscribeOrReturn", ".delayedSubscribe");
    shares(in(PUBLISHER + "MonoCacheInvalidateWhen"), "subscribeOrReturn", ".subscribe");
    // What expires a cached value lives as long as the value.
    in(PUBLISHER + "MonoCacheTime$CoordinatorSubscriber")
        .method("signalCached")
        .inRootFromCall("Scheduler.schedule");
    in(PUBLISHER + "MonoCacheInvalidateWhen$CoordinatorSubscriber")
        .method("cacheLoad")
        .inRootFromCall(".subscribe");

    in(SCHEDULER + "InstantPeriodicWorkerTask").method("call").runInRoot();

    holder(in(FROM_EXECUTOR + "$ExecutorPlainRunnable"));
    holder(in(FROM_EXECUTOR + "$ExecutorTrackedRunnable"));
    for (String direct : new String[] {"", "$ExecutorSchedulerWorker"}) {
      in(FROM_EXECUTOR + direct)
          .method("schedule")
          .beforeCall("Executor.execute", call(Tokens.class, "capture", callArgument(0)));
    }
    drainLoop(in(FROM_EXECUTOR + "$ExecutorSchedulerTrampolineWorker"), "schedule")
        .beforeCall("Queue.offer", QUEUING)
        .onReturn(call(Tokens.class, "dropIf", field("terminated"), RESULT))
        .method("dispose")
        .afterCall("Queue.poll", call(Trampolines.class, "discarded", RESULT));

    if (JDK >= 21) {
      // Each task's thread is made by the thread of the task before it.
      holder(in(VIRTUAL + "$SchedulerTask"))
          .method("call")
          .beforeCall("Queue.offer", call(Tokens.class, "issue", THIS))
          .method("start")
          .runInRoot()
          .onReturn(call(Trampolines.class, "dropUnless", RESULT, THIS));
      in(VIRTUAL + "$SequentialThreadPerTaskExecutor")
          .method("schedule")
          .beforeCall("Queue.offer", call(Tokens.class, "issue", callArgument(0)))
          .method("schedulePeriodically")
          .inRootFromCall("SchedulerTask.schedule");
    }
  }
}
