package dev.ambit.agent.libraries.reactive;

import static dev.ambit.agent.libraries.reactive.SubscriberHooks.shares;
import static dev.ambit.agent.rules.TrampolineRows.QUEUING;
import static dev.ambit.agent.rules.TrampolineRows.drainLoop;
import static dev.ambit.agent.rules.TrampolineRows.holder;
import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.rules.Trampolines;
import dev.ambit.agent.weave.Table;

/**
 * RxJava 3's sharing operators, and those of its schedulers that are more than a JDK pool. Signals
 * are in {@link SubscriberHooks}.
 */
public final class RxJavaHooks extends Table {
  private static final String RX = "io/reactivex/rxjava3/";
  private static final String OPERATORS = RX + "internal/operators/";
  private static final String SCHEDULERS = RX + "internal/schedulers/";
  private static final String FROM_EXECUTOR = SCHEDULERS + "ExecutorScheduler";

  public RxJavaHooks() {
    for (String many : new String[] {"observable/Observable", "flowable/Flowable"}) {
      shares(in(OPERATORS + many + "Publish"), "connect", ".subscribe");
      shares(in(OPERATORS + many + "Replay"), "connect", ".subscribe");
      shares(in(OPERATORS + many + "Cache"), "subscribeActual", ".subscribe");
    }
    for (String one : new String[] {"single/Single", "maybe/Maybe", "completable/Completable"}) {
      shares(in(OPERATORS + one + "Cache"), "subscribeActual", ".subscribe");
    }

    // These repeat by scheduling themselves again.
    in(RX + "core/Scheduler$Worker").method("schedulePeriodically").inRootFromCall(".schedule");
    in(SCHEDULERS + "InstantPeriodicTask").method("call").runInRoot();

    holder(in(FROM_EXECUTOR + "$ExecutorWorker$BooleanRunnable"));
    holder(in(FROM_EXECUTOR + "$ExecutorWorker$InterruptibleRunnable"));
    in(FROM_EXECUTOR)
        .method("scheduleDirect(Ljava/lang/Runnable;)")
        .beforeCall("Executor.execute", call(Tokens.class, "capture", callArgument(0)));
    drainLoop(in(FROM_EXECUTOR + "$ExecutorWorker"), "schedule(Ljava/lang/Runnable;)")
        .beforeCall("Queue.offer", QUEUING)
        .onReturn(call(Tokens.class, "dropIf", field("disposed"), RESULT));
    in(RX + "internal/queue/MpscLinkedQueue")
        .method("clear")
        .afterCall(".poll", call(Trampolines.class, "discarded", RESULT));

    in(SCHEDULERS + "TrampolineScheduler$TrampolineWorker")
        .method("enqueue")
        .onEntry(call(Trampolines.class, "once", argument(0)).into(argument(0)))
        .inRootFromCall("Runnable.run");
  }
}
