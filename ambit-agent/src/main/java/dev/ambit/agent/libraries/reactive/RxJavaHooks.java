package dev.ambit.agent.libraries.reactive;

import static dev.ambit.agent.libraries.reactive.SubscriberHooks.shares;
import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.rules.Trampolines;

/**
 * RxJava's sharing operators, and those of its schedulers that are more than a JDK pool. Signals
 * are in {@link SubscriberHooks}.
 */
public class RxJavaHooks extends Table {
  @SuppressWarnings("this-escape") // The one subclass adds nothing.
  public RxJavaHooks() {
    this("io/reactivex/rxjava3/", "core/");
  }

  RxJavaHooks(String rx, String core) {
    String operators = rx + "internal/operators/";
    String schedulers = rx + "internal/schedulers/";
    String fromExecutor = schedulers + "ExecutorScheduler";
    feature().callsBack(".subscribe");
    for (String many : new String[] {"observable/Observable", "flowable/Flowable"}) {
      shares(in(operators + many + "Publish"), "connect", ".subscribe");
      // Later releases of version 2 have a second one.
      String alternative = operators + many + "PublishAlt";
      shares(inJarOf(alternative, alternative), "connect", ".subscribe");
      shares(in(operators + many + "Replay"), "connect", ".subscribe");
      shares(in(operators + many + "Cache"), "subscribeActual", ".subscribe");
    }
    for (String one : new String[] {"single/Single", "maybe/Maybe", "completable/Completable"}) {
      shares(in(operators + one + "Cache"), "subscribeActual", ".subscribe");
    }

    // These repeat by scheduling themselves again.
    in(rx + core + "Scheduler$Worker").sharedFrom("schedulePeriodically", ".schedule");
    in(schedulers + "InstantPeriodicTask").shared("call");

    in(fromExecutor + "$ExecutorWorker$BooleanRunnable").holder();
    in(fromExecutor + "$ExecutorWorker$InterruptibleRunnable").holder();
    in(fromExecutor)
        .method("scheduleDirect(Ljava/lang/Runnable;)")
        .beforeCall("Executor.execute", call(Tokens.class, "capture", callArgument(0)));
    in(fromExecutor + "$ExecutorWorker")
        .drainLoop("schedule(Ljava/lang/Runnable;)")
        .beforeCall(
            "Queue.offer",
            call(Trampolines.class, "queuing", callArgument(0), THIS, field("executor")))
        .onReturn(call(Tokens.class, "dropIf", field("disposed"), RESULT));
    in(rx + "internal/queue/MpscLinkedQueue")
        .method("clear")
        .afterCall(".poll", call(Trampolines.class, "discarded", RESULT));

    in(schedulers + "TrampolineScheduler$TrampolineWorker")
        .method("enqueue")
        .onEntry(call(Trampolines.class, "once", argument(0)).into(argument(0)))
        .sharedFrom("enqueue", "Runnable.run");
  }
}
