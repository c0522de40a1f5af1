package dev.ambit.agent.libraries;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.weave.Table;

/**
 * The Kafka producer. It makes one object for each record, to call its callback and interceptors.
 */
public final class KafkaHooks extends Table {
  private static final String PRODUCER = "org/apache/kafka/clients/producer/KafkaProducer";

  public KafkaHooks() {
    // So that a version without the inner class gets the warning.
    in(PRODUCER);
    in(PRODUCER + "$AppendCallbacks")
        .withAttachment()
        .method("<init>")
        .onReturn(call(Tokens.class, "capture", THIS))
        .method("onCompletion")
        .runIn(call(Tokens.class, "redeem", THIS));
  }
}
