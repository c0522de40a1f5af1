package dev.ambit.agent.workers;

import dev.ambit.agent.weave.Transformer;
import dev.ambit.agent.workers.Code.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds the calls that may add a listener to the future of something's end, such as a connection's
 * {@code closeFuture()}. That can be years away, so such a listener keeps its scope only for as
 * long as something else does. Nothing but its name tells that future from one that is about to
 * complete. What {@code close()} itself returns is of the second kind.
 */
final class LifetimeSites {
  private static final List<String> ENDS =
      List.of(
          "closed",
          "closefuture",
          "closepromise",
          "onclose",
          "terminated",
          "termination",
          "shutdownfuture",
          "whenshutdown",
          "stopped",
          "ondispose",
          "disposed",
          "lifetime");
  private static final List<String> FUTURES = List.of("Future;", "Stage;", "Promise;", "Mono;");

  private LifetimeSites() {}

  static List<Call> in(Code code) {
    List<Call> found = new ArrayList<>(0);
    for (Call call : code.calls) {
      if (listens(code, call)) {
        found.add(call);
      }
    }
    return found;
  }

  private static boolean listens(Code code, Call call) {
    String name = call.node().name;
    String type = call.node().desc;
    if (!type.startsWith("(L") || Transformer.startsWithAny(name, "complete", "try", "set")) {
      return false;
    }
    if (name.equals("<init>")
        || (call.node().getOpcode() == Opcodes.INVOKESTATIC && isFuture(type))) {
      Type[] parameters = Type.getArgumentTypes(type);
      for (int index = 0; index < parameters.length; index++) {
        if (isFuture(parameters[index].getDescriptor())
            && isOne(code, code.argumentOf(call, index))) {
          return true;
        }
      }
      return false;
    }
    if (registers(name)) {
      return Type.getArgumentCount(type) == 1;
    }
    return call.node().getOpcode() != Opcodes.INVOKESTATIC
        && isFuture(call.node().owner.concat(";"))
        && isOne(code, code.receiverOf(call));
  }

  static boolean isOne(Code code, @Nullable AbstractInsnNode value) {
    if (value instanceof VarInsnNode variable) {
      for (Call getter : code.calls) {
        if (code.variableFilledBy(getter) == variable.var && getsOne(getter.node())) {
          return true;
        }
      }
    }
    return isNamedAsOne(value);
  }

  private static boolean isNamedAsOne(@Nullable AbstractInsnNode value) {
    if (value instanceof MethodInsnNode getter) {
      return getsOne(getter);
    }
    return value instanceof FieldInsnNode field && isNamedAsOne(field.name, field.desc);
  }

  private static boolean getsOne(MethodInsnNode getter) {
    return getter.desc.startsWith("()") && isNamedAsOne(getter.name, getter.desc);
  }

  private static boolean isNamedAsOne(String name, String type) {
    if (!isFuture(type)) {
      return false;
    }
    String lower = name.toLowerCase(Locale.ROOT);
    for (String end : ENDS) {
      if (lower.contains(end)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether a member may be such a future, or a way to listen to one. */
  static boolean mayTell(String name, String type) {
    return isNamedAsOne(name, type) || registers(name);
  }

  private static boolean registers(String name) {
    return name.endsWith("OnTermination") || name.endsWith("OnShutdown");
  }

  private static boolean isFuture(String type) {
    for (String future : FUTURES) {
      if (type.endsWith(future)) {
        return true;
      }
    }
    return false;
  }
}
