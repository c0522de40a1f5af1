package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;
import static dev.ambit.agent.weave.Operand.callArgument;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.Operand;

/**
 * Spring's RabbitMQ listener containers. A consumer's thread belongs to the root, whoever starts
 * it. With the Spring Boot starter each delivery, its error handling included, is an operation.
 */
public final class SpringRabbitHooks extends Table {
  private static final String LISTENER = "org/springframework/amqp/rabbit/listener/";
  private static final String SUBSCRIBE = "MonoHandler.subscribe";
  private static final String FROM_3 =
      "org/springframework/amqp/rabbit/support/micrometer/RabbitListenerObservation";

  public SpringRabbitHooks() {
    feature().otherwise("its deliveries are not operations");
    Action end = call(SpringStarter.class, "endJob", SAVED);
    in(LISTENER + "AbstractMessageListenerContainer")
        .around(call(SpringStarter.class, "beginJob", THIS, argument(1)), end, "executeListener");
    in(LISTENER + "SimpleMessageListenerContainer").shared("doStart", "addAndStartConsumers");
    in(LISTENER + "DirectMessageListenerContainer").shared("doStart");
    // This container logs a failure, and commits, further out.
    Action begin = call(SpringStarter.class, "beginJob", THIS, argument(0));
    in(LISTENER + "DirectMessageListenerContainer$SimpleConsumer")
        .shared("handleDelivery")
        .around(begin, end, "callExecuteListener")
        .since(FROM_3)
        .around(begin, end, "executeListenerInTransaction");

    results(in(LISTENER + "adapter/AbstractAdaptableMessageListener").since(FROM_3), "");
    results(in(LISTENER + "adapter/BatchMessagingMessageListenerAdapter"), "?");
  }

  /** These callbacks send the reply, call the listener's error handler and acknowledge. */
  private static void results(ClassHooks adapter, String ifPresent) {
    Operand failed = callArgument(2);
    Operand completed = callArgument(3);
    adapter
        .method(ifPresent + "handleResult")
        .afterCall(".whenComplete", call(SpringResults.class, "returned", THIS, RESULT))
        // Unless a Mono is turned into a future.
        .method("?handleResult")
        .beforeCall(SUBSCRIBE, call(SpringResults.class, "unfinished", THIS).into(SAVED))
        .beforeCall(SUBSCRIBE, call(SpringResults.class, "onError", SAVED, failed).into(failed))
        .beforeCall(
            SUBSCRIBE, call(SpringResults.class, "onComplete", SAVED, completed).into(completed))
        .onThrow(call(SpringResults.class, "finish", SAVED));
  }
}
