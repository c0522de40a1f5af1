package dev.ambit.agent.fibers;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Rewriter;

/** What the inline switch must know of threads. Without it a fiber is an ordinary thread. */
public final class FiberHooks extends Table implements Rewriter {
  public FiberHooks() {
    shortcut("the inline switch");
    if (JDK >= 21) {
      // Counts the interrupts of a thread that carries fibers, which the JDK would otherwise erase.
      in("java/lang/Thread")
          .around(
              call(Carrier.class, "interrupting", THIS),
              call(Carrier.class, "interrupted", SAVED),
              "interrupt()")
          .afterCall(".interrupt0", call(Carrier.class, "interrupted", SAVED).into(SAVED));
    }
  }

  @Override
  protected void installed() {
    if (!feature().fits()) {
      FiberThreads.forgoInlineSwitch();
    }
  }

  /** Changes nothing, but notes that the calling thread has been through a transformer. */
  @Override
  public void rewrite(ClassFile file) {
    FiberThreads.noteTransformerCall();
  }
}
