package dev.ambit.agent.libraries.cats;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.ATTACHED;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.rules.Tokens;
import dev.ambit.agent.weave.Action;

/** Cats Effect 3. {@link Effects} has the design. */
public final class CatsEffectHooks extends Table {
  public CatsEffectHooks() {
    fibers();
    mailboxes();
    dispatchers();
  }

  private void fibers() {
    Action leave = call(Effects.class, "leave", SAVED);
    Action review = call(Effects.class, "review", ATTACHED);
    effect("IOFiber")
        .withAttachment()
        .method("<init>")
        .onReturn(call(Effects.class, "created", THIS))
        .around(call(Effects.class, "enter", THIS), leave, "run")
        .fence("run")
        .method("runLoop")
        .afterCall("Function0.apply", review)
        .afterCall("ContState.get", review)
        .method("done")
        .onExit(call(Tokens.class, "drop", THIS));
  }

  /** Every queue, channel and topic is built on one of these. */
  private void mailboxes() {
    mailbox("kernel/SyncRef", "modify");
    mailbox("std/UnsafeUnbounded", "put", "take");
    mailbox("std/Queue$UnsafeBounded", "put", "take", "drain");
    effect("std/Semaphore$impl")
        .method("semaphore")
        .onEntry(call(Effects.class, "holdsPermits", argument(0)));
  }

  private void mailbox(String name, String... uses) {
    effect(name)
        .withAttachment()
        .method("<init>")
        .onReturn(call(Effects.class, "mailboxCreated", THIS))
        .method(uses)
        .onEntry(call(Effects.class, "using", ATTACHED));
  }

  private void dispatchers() {
    effect("std/Dispatcher$UnsafeAsyncQueue").shared("<init>");
    effect("std/Dispatcher$Registration$Primary")
        .withAttachment()
        .method("<init>")
        .onReturn(call(Tokens.class, "capture", THIS))
        .method("stateR")
        .onEntry(call(Effects.class, "serving", ATTACHED));
  }

  private ClassHooks effect(String name) {
    return inJarOf("cats/effect/unsafe/IORuntime", "cats/effect/" + name);
  }
}
