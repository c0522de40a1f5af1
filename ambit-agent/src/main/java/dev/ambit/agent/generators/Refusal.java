package dev.ambit.agent.generators;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Why a method cannot be rewritten. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable AbstractInsnNode cause;

  /** Takes the instruction at fault, if there is one, and a clause that ends with the fix. */
  Refusal(@Nullable AbstractInsnNode cause, String reason) {
    super(reason, null, false, false);
    this.cause = cause;
  }

  /** Returns the message for the user, with the place in the form that a stack trace has. */
  String describe(ClassNode owner, MethodNode method) {
    int line = -1;
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof LineNumberNode number) {
        line = number.line;
      }
      if (cause == null ? line >= 0 : instruction.equals(cause)) {
        break;
      }
    }
    StackTraceElement place =
        new StackTraceElement(owner.name.replace('/', '.'), method.name, owner.sourceFile, line);
    return "This cannot be a generator's body: at " + place + " " + getMessage();
  }
}
