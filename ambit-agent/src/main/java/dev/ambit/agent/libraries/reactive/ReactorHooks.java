package dev.ambit.agent.libraries.reactive;

import static dev.ambit.agent.libraries.reactive.SubscriberHooks.shares;
import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.rules.Trampolines;

/**
 * Reactor's sharing operators, and those of its schedulers that are more than a JDK pool. Signals
 * are in {@link SubscriberHooks}.
 */
public final class ReactorHooks extends Table {
  private static final String PUBLISHER = "reactor/core/publisher/";
  private static final String SCHEDULER = "reactor/core/scheduler/";
  private static final String FROM_EXECUTOR = SCHEDULER + "ExecutorScheduler";

  public ReactorHooks() {
    feature().callsBack(".subscribe");
    shares(in(PUBLISHER + "FluxPublish"), "connect", ".subscribe");
    shares(in(PUBLISHER + "FluxReplay"), "connect", ".subscribe");
    shares(in(PUBLISHER + "NextProcessor"), "add", ".subscribe");
    shares(in(PUBLISHER + "MonoCacheTime"), "subscribeOrReturn", ".subscribe");
    shares(in(PUBLISHER + "MonoCacheInvalidateIf"), "subscribeOrReturn", ".delayedSubscribe");
    shares(in(PUBLISHER + "MonoCacheInvalidateWhen"), "subscribeOrReturn", ".subscribe");
    // What expires a cached value lives as long as the value.
    in(PUBLISHER + "MonoCacheTime$CoordinatorSubscriber")
        .sharedFrom("signalCached", "Scheduler.schedule");
    in(PUBLISHER + "MonoCacheInvalidateWhen$CoordinatorSubscriber")
        .sharedFrom("cacheLoad", ".subscribe");

    in(SCHEDULER + "InstantPeriodicWorkerTask").shared("call");

    in(FROM_EXECUTOR + "$ExecutorPlainRunnable").holder();
    in(FROM_EXECUTOR + "$ExecutorTrackedRunnable").holder();
    for (String direct : new String[] {"", "$ExecutorSchedulerWorker"}) {
      in(FROM_EXECUTOR + direct)
          .method("schedule")
          .beforeCall("Executor.execute", call(Tokens.class, "capture", callArgument(0)));
    }
    in(FROM_EXECUTOR + "$ExecutorSchedulerTrampolineWorker")
        .drainLoop("schedule")
        .beforeCall(
            "Queue.offer",
            call(Trampolines.class, "queuing", callArgument(0), THIS, field("executor")))
        .onReturn(call(Tokens.class, "dropIf", field("terminated"), RESULT))
        .method("dispose")
        .afterCall("Queue.poll", call(Trampolines.class, "discarded", RESULT));

    virtualThreads(SCHEDULER + "BoundedElasticThreadPerTaskScheduler");
    // Its name in 3.6.0.
    virtualThreads(SCHEDULER + "ThreadPerTaskBoundedElasticScheduler");
  }

  /** These classes exist only from 3.6, and only in the part of the jar that is for Java 21. */
  private void virtualThreads(String scheduler) {
    optional("Reactor's virtual threads").inPackages(scheduler + "$");
    // Each task's thread is made by the thread of the task before it.
    in(scheduler + "$SchedulerTask")
        .holder()
        .method("call")
        .beforeCall("Queue.offer", call(Tokens.class, "issue", THIS))
        .shared("start")
        .onReturn(call(Trampolines.class, "dropUnless", RESULT, THIS));
    in(scheduler + "$SequentialThreadPerTaskExecutor")
        .method("schedule")
        .beforeCall("Queue.offer", call(Tokens.class, "issue", callArgument(0)))
        .sharedFrom("schedulePeriodically", "SchedulerTask.schedule");
  }
}
