package dev.ambit.agent.rules;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ClassHooks;

/** What the tables of libraries with {@link Trampolines} have in common. */
public final class TrampolineRows {
  /** Stands in for the {@code Executor.execute} that submits a drain loop. */
  public static final Action START_DRAIN =
      call(Trampolines.class, "startDrain", RECEIVER, callArgument(0));

  /** Gives a token to the holder that is being put in the queue of a {@link #drainLoop}. */
  public static final Action QUEUING =
      call(Trampolines.class, "queuing", callArgument(0), THIS, field("executor"));

  private TrampolineRows() {}

  /**
   * Hooks a class that is its own drain loop, and is stuck for good if the loop or its submission
   * throws. Further hooks are for the method that submits it.
   */
  public static ClassHooks drainLoop(ClassHooks loop, String submitting) {
    return loop.withAttachment()
        .method("run")
        .onThrow(call(Backlog.class, "strand", THIS))
        .method(submitting)
        .beforeCall("Executor.execute", call(Tokens.class, "remember", THIS).into(SAVED))
        .insteadOfCall("Executor.execute", START_DRAIN)
        .onThrow(call(Backlog.class, "strand", SAVED));
  }

  /** Hooks the class of a task's holder, which is either run or disposed of. */
  public static ClassHooks holder(ClassHooks holder) {
    return holder
        .withAttachment()
        .method("run")
        .runIn(call(Tokens.class, "redeem", THIS))
        .method("dispose")
        .onEntry(call(Tokens.class, "drop", THIS));
  }
}
