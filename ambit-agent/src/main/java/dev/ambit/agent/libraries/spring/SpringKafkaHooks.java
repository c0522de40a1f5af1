package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.weave.Table;

/**
 * Spring's Kafka listener containers. A consumer's thread belongs to the root, whoever starts it.
 * With the Spring Boot starter each delivery, its error handling included, is an operation.
 */
public final class SpringKafkaHooks extends Table {
  private static final String CONTAINER =
      "org/springframework/kafka/listener/KafkaMessageListenerContainer";

  public SpringKafkaHooks() {
    in(CONTAINER).method("doStart").runInRoot();
    in(CONTAINER + "$ListenerConsumer")
        .method("doInvokeRecordListener", "doInvokeBatchListener(")
        .onEntry(call(SpringStarter.class, "beginJob", THIS, argument(0)).into(SAVED))
        .onExit(call(SpringStarter.class, "endJob", SAVED));
  }
}
