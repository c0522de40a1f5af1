package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.Operand;

/** With the Spring Boot starter, each run of a scheduled method is an operation. */
public final class SpringJobHooks extends Table {
  private static final String SCHEDULING = "org/springframework/scheduling/";

  private static final String FROM_6_1 = SCHEDULING + "config/OneTimeTask";
  private static final String FROM_6_2 = SCHEDULING + "config/TaskExecutionOutcome";

  public SpringJobHooks() {
    feature().otherwise("its scheduled methods run in the root");
    Action end = call(SpringStarter.class, "endJob", SAVED);
    // The outer hook takes in the error handler; the inner serves schedulers that hide the task.
    in(SCHEDULING + "support/DelegatingErrorHandlingRunnable")
        .around(
            call(SpringStarter.class, "beginIfScheduled", THIS, field("delegate")), end, "?run");
    Action begin = call(SpringStarter.class, "beginJob", THIS, THIS);
    in(SCHEDULING + "config/Task$OutcomeTrackingRunnable")
        .since(FROM_6_2)
        .around(begin, end, "run");
    in(SCHEDULING + "annotation/ScheduledAnnotationReactiveSupport$SubscribingRunnable")
        .since(FROM_6_1)
        .around(begin, end, "run");
    // Where Spring takes the stage or publisher that the method returned.
    in(SCHEDULING + "support/ScheduledMethodRunnable")
        .since(FROM_6_1)
        .around(begin, end, "run")
        .method("runInternal")
        .afterCall("Method.invoke", call(SpringResults.class, "returned", THIS, RESULT));
    Operand latch = field("blockingLatch");
    in(SCHEDULING + "annotation/ScheduledAnnotationReactiveSupport$TrackingSubscriber")
        .since(FROM_6_1)
        .method("<init>")
        .onReturn(call(SpringResults.class, "subscribing", THIS, latch).into(latch));
  }
}
