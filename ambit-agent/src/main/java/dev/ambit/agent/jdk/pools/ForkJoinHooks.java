package dev.ambit.agent.jdk.pools;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import dev.ambit.engine.operations.PoolWorkers;

/** {@code ForkJoinPool}, and with it parallel streams. */
public final class ForkJoinHooks extends Table {
  private static final String POOL = "java/util/concurrent/ForkJoinPool";
  private static final String TIMER = "java/util/concurrent/DelayScheduler$ScheduledForkJoinTask";

  public ForkJoinHooks() {
    required("ForkJoinPool");
    in("java/util/concurrent/ForkJoinTask")
        .withAttachment()
        .runIn(call(ForkJoinTasks.class, "enter", THIS), "doExec")
        .method("invoke", "invokeAll", "quietlyInvoke")
        .beforeCall(".doExec", call(ForkJoinTasks.class, "invoking", RECEIVER))
        .method("trySetCancelled")
        .onReturn(call(ForkJoinTasks.class, "abandoned", THIS))
        .method("complete", "completeExceptionally", "quietlyComplete")
        .onReturn(call(ForkJoinTasks.class, "completedByHand", THIS))
        .method("tryUnfork")
        .onReturn(call(ForkJoinTasks.class, "unforked", THIS, RESULT))
        .method("pollTask", "pollNextLocalTask")
        .onReturn(call(ForkJoinTasks.class, "polled", RESULT));

    ClassHooks queue =
        in(POOL + "$WorkQueue")
            .method("push")
            .onEntry(call(ForkJoinTasks.class, "pushing", argument(0), argument(1)))
            .onThrow(call(ForkJoinTasks.class, "abandoned", argument(0)));
    if (JDK < 21) {
      queue
          .method("lockedPush")
          .onEntry(call(ForkJoinTasks.class, "pushing", argument(0)))
          .onThrow(call(ForkJoinTasks.class, "abandoned", argument(0)));
    }

    ClassHooks pool =
        in(POOL)
            .sharedUnheard("createWorker")
            .around(
                call(WaitingTasks.class, "workerBegins", THIS),
                call(PoolWorkers.class, "leave", SAVED),
                "runWorker")
            .method("pollSubmission", "drainTasksTo")
            .afterCall(".pollScan", call(ForkJoinTasks.class, "polled", RESULT));
    if (JDK >= 25) {
      in(TIMER);
      pool.method("scheduleDelayedTask")
          .onEntry(
              call(
                  ForkJoinTasks.class,
                  "scheduling",
                  argument(0),
                  argument(0).field(TIMER, "nextDelay", "J")))
          .onThrow(call(ForkJoinTasks.class, "abandoned", argument(0)));
    }
  }
}
