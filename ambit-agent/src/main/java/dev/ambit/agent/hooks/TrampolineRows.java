package dev.ambit.agent.hooks;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.callArgument;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.runtime.Backlog;
import dev.ambit.agent.runtime.Captures;
import dev.ambit.agent.runtime.Trampolines;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ClassHooks;

/** What the tables of libraries with {@link Trampolines} have in common. */
final class TrampolineRows {
  /** Stands in for the {@code Executor.execute} that submits a drain loop. */
  static final Action START_DRAIN =
      call(Trampolines.class, "startDrain", RECEIVER, callArgument(0));

  /** Gives a token to the holder that is being put in the queue of a {@link #drainLoop}. */
  static final Action QUEUING =
      call(Trampolines.class, "queuing", callArgument(0), THIS, field("executor"));

  private TrampolineRows() {}

  /**
   * Hooks a class that is its own drain loop, and is stuck for good if the loop or its submission
   * throws. Further hooks are for the method that submits it.
   */
  static ClassHooks drainLoop(ClassHooks loop, String submitting) {
    return loop.withAttachment()
        .method("run")
        .onThrow(call(Backlog.class, "strand", THIS))
        .method(submitting)
        .beforeCall("Executor.execute", call(Captures.class, "remember", THIS).into(SAVED))
        .insteadOfCall("Executor.execute", START_DRAIN)
        .onThrow(call(Backlog.class, "strand", SAVED));
  }

  /** Hooks the class of a task's holder, which is either run or disposed of. */
  static ClassHooks holder(ClassHooks holder) {
    return holder
        .withAttachment()
        .method("run")
        .runIn(call(Captures.class, "redeem", THIS))
        .method("dispose")
        .onEntry(call(Captures.class, "drop", THIS));
  }
}
