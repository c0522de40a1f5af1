package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.weave.Operand;
import dev.ambit.agent.weave.Table;

/**
 * Where Spring takes the stage or publisher that a scheduled method or a Kafka listener returned.
 * No hook needs another, and an application may lack either jar.
 */
public final class SpringResultHooks extends Table {
  private static final String SPRING = "org/springframework/";

  public SpringResultHooks() {
    in(SPRING + "scheduling/support/ScheduledMethodRunnable")
        .methodIfPresent("runInternal")
        .afterCall("Method.invoke", call(SpringResults.class, "returned", THIS, RESULT));

    Operand latch = field("blockingLatch");
    in(SPRING + "scheduling/annotation/ScheduledAnnotationReactiveSupport$TrackingSubscriber")
        .methodIfPresent("<init>")
        .onReturn(call(SpringResults.class, "subscribing", THIS, latch).into(latch));

    // This stage follows the result's, and covers the reply and the listener's error handler.
    in(SPRING + "kafka/listener/adapter/MessagingMessageListenerAdapter")
        .methodIfPresent("handleResult")
        .afterCall(".whenComplete", call(SpringResults.class, "returned", THIS, RESULT));
  }
}
