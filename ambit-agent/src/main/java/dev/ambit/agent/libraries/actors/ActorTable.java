package dev.ambit.agent.libraries.actors;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;

/**
 * Pekko and Akka, which differ in their package. A message's envelope keeps its sender's frame, and
 * does so in a stash too. It holds no operation, since a mailbox may drop it without a word.
 */
abstract class ActorTable extends Table {
  private final String top;

  ActorTable(String top) {
    this.top = top;
    messages();
    timers();
  }

  private void messages() {
    in(top + "dispatch/Envelope")
        .withAttachment()
        .method("<init>")
        .onReturn(call(Actors.class, "sent", THIS));
    in(top + "actor/ActorCell")
        .runIn(call(Tokens.class, "enter", argument(0)), "invoke")
        .shared("checkReceiveTimeout");
    // One sender submits the task that drains everyone's messages.
    in(top + "dispatch/Dispatcher").shared("registerForExecution");
    in(top + "dispatch/Mailbox").shared("run");
    // One sender's message moves all the elements that a stream has buffered.
    inJarOf(top + "stream/Materializer", top + "stream/impl/fusing/ActorGraphInterpreter")
        .shared("aroundReceive");
  }

  private void timers() {
    String scheduler = top + "actor/LightArrayRevolverScheduler";
    in(scheduler)
        .shared(
            "<init>",
            "scheduleWithFixedDelay",
            "schedule(Lscala/concurrent/duration/FiniteDuration;");
    in(scheduler + "$TaskHolder")
        .redeems("executeTask")
        .method("<init>")
        .onReturn(call(Actors.class, "scheduled", THIS, argument(1)))
        .method("cancel")
        .onReturn(call(Tokens.class, "dropIf", RESULT, THIS));
  }
}
