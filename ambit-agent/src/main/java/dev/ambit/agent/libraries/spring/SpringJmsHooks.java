package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Action;

/**
 * Spring's JMS listener containers. A consumer's thread belongs to the root, whoever starts it.
 * With the Spring Boot starter each delivery, its error handling included, is an operation.
 */
public final class SpringJmsHooks extends Table {
  private static final String LISTENER = "org/springframework/jms/listener/";

  public SpringJmsHooks() {
    feature().otherwise("its deliveries are not operations");
    Action end = call(SpringStarter.class, "endJob", SAVED);
    // A delivery that finds no consumer idle starts another.
    in(LISTENER + "DefaultMessageListenerContainer").shared("doRescheduleTask");
    // No method has just the observation, the listener and the error handler.
    in(LISTENER + "AbstractPollingMessageListenerContainer")
        .method("doReceiveAndExecute")
        .afterCall(
            ".receiveMessage", call(SpringStarter.class, "beginDelivery", THIS, RESULT).into(SAVED))
        .onExit(end);
    in(LISTENER + "SimpleMessageListenerContainer")
        .around(
            call(SpringStarter.class, "beginDelivery", THIS, argument(0)), end, "processMessage");
  }
}
