package dev.ambit.agent.jdk.pools;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Table;

/** Scheduled pools and {@code Timer}. Periodic tasks get no ticket, and so run in the root. */
public final class TimerHooks extends Table {
  private static final String POOL = "java/util/concurrent/ScheduledThreadPoolExecutor";

  public TimerHooks() {
    optional("ScheduledThreadPoolExecutor");
    in(POOL)
        .method("schedule")
        .afterCall(
            ".decorateTask",
            call(
                Timers.class,
                "scheduled",
                argument(0),
                RESULT,
                callArgument(1),
                argument(1),
                argument(2)))
        .method("delayedExecute")
        .beforeCall(".reject", call(Timers.class, "rejected", argument(0)));
    in(POOL + "$DelayedWorkQueue")
        .method("setIndex")
        .onEntry(call(Timers.class, "moved", argument(0), argument(1)));

    optional("java.util.Timer");
    in("java/util/Timer")
        // This makes the timer's thread.
        .shared("<init>")
        .method("sched")
        .beforeCall(
            "TaskQueue.add",
            call(Timers.class, "timerTaskAdded", argument(0), argument(1), argument(2)));
    in("java/util/TimerTask")
        .withAttachment()
        .method("cancel")
        .onReturn(call(Timers.class, "timerTaskCancelled", THIS, RESULT));
    in("java/util/TaskQueue")
        .method("clear")
        .onEntry(call(Timers.class, "timerCleared", field("queue")));
    in("java/util/TimerThread")
        .fence("mainLoop")
        .method("mainLoop")
        .insteadOfCall("TimerTask.run", call(Timers.class, "runTimerTask", RECEIVER));
  }
}
