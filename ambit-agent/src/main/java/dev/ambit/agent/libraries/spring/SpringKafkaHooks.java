package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.Table;

/**
 * Spring's Kafka listener containers. A consumer's thread belongs to the root, whoever starts it.
 * With the Spring Boot starter each delivery, its error handling included, is an operation.
 */
public final class SpringKafkaHooks extends Table {
  private static final String CONTAINER =
      "org/springframework/kafka/listener/KafkaMessageListenerContainer";
  private static final String FROM_3_2 =
      "org/springframework/kafka/listener/adapter/AsyncRepliesAware";

  public SpringKafkaHooks() {
    in(CONTAINER).shared("doStart");
    in(CONTAINER + "$ListenerConsumer")
        .around(
            call(SpringStarter.class, "beginJob", THIS, argument(0)),
            call(SpringStarter.class, "endJob", SAVED),
            "doInvokeRecordListener",
            "doInvokeBatchListener(")
        // The error handler retries a batch through this, from inside the failed delivery.
        .since(FROM_3_2)
        .method("invokeBatchOnMessageWithRecordsOrList")
        .onEntry(call(SpringStarter.class, "report", THIS, argument(0)));
    // This stage follows the result's, and covers the reply and the listener's error handler.
    in("org/springframework/kafka/listener/adapter/MessagingMessageListenerAdapter")
        .since(FROM_3_2)
        .method("handleResult")
        .afterCall(".whenComplete", call(SpringResults.class, "returned", THIS, RESULT));
  }
}
