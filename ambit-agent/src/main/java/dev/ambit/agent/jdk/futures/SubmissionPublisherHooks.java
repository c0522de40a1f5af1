package dev.ambit.agent.jdk.futures;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.Table;

/** {@code SubmissionPublisher}: each subscriber runs in the scope that subscribed it. */
public final class SubmissionPublisherHooks extends Table {
  public SubmissionPublisherHooks() {
    Action forget = call(Tokens.class, "drop", THIS);
    in("java/util/concurrent/SubmissionPublisher$BufferedSubscription")
        .withAttachment()
        .method("<init>")
        .onReturn(call(Tokens.class, "capture", THIS))
        // A queued delivery is the subscriber's work, not the publisher's.
        .method("tryStart", "consume")
        .runIn(call(Tokens.class, "enter", THIS))
        .method("tryStart")
        .onThrow(forget)
        .method("closeOnComplete", "closeOnError")
        .onExit(forget);
  }
}
