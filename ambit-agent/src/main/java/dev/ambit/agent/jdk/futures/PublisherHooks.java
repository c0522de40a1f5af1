package dev.ambit.agent.jdk.futures;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;

/** {@code SubmissionPublisher}: each subscriber runs in the scope that subscribed it. */
public final class PublisherHooks extends Table {
  public PublisherHooks() {
    feature().callsBack(".onSubscribe", ".onNext", ".onError", ".onComplete");
    in("java/util/concurrent/SubmissionPublisher$BufferedSubscription")
        .ownedLast("closeOnComplete", "closeOnError")
        // A queued delivery is the subscriber's work, not the publisher's.
        .owned("consume")
        .owned("tryStart")
        .onThrow(call(Tokens.class, "drop", THIS));
  }
}
