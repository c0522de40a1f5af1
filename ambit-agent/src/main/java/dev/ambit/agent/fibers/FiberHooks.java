package dev.ambit.agent.fibers;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.weave.Table;

/** Counts the interrupts of a thread that carries fibers, which the JDK would otherwise erase. */
public final class FiberHooks extends Table {
  public FiberHooks() {
    if (JDK >= 21) {
      in("java/lang/Thread")
          .method("interrupt()")
          .onEntry(call(Carrier.class, "interrupting", THIS).into(SAVED))
          .afterCall(".interrupt0", call(Carrier.class, "interrupted", SAVED).into(SAVED))
          .onExit(call(Carrier.class, "interrupted", SAVED));
    }
  }
}
