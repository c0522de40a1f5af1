package dev.ambit.agent.hooks;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.callArgument;

import dev.ambit.agent.runtime.Captures;
import dev.ambit.agent.runtime.Trampolines;
import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ClassHooks;

/** What the tables of libraries with {@link Trampolines} have in common. */
final class TrampolineRows {
  /** Stands in for the {@code Executor.execute} that submits a drain loop. */
  static final Action START_DRAIN =
      call(Trampolines.class, "startDrain", RECEIVER, callArgument(0));

  private TrampolineRows() {}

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
