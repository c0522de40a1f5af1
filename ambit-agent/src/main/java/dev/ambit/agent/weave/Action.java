package dev.ambit.agent.weave;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A call to a public static method of a helper, which a hook injects.
 *
 * @param target where the result goes; without one it is discarded
 * @param condition for {@link Hook.Point#DIVERT}, what decides whether this replaces the method
 */
public record Action(
    String owner,
    String name,
    String descriptor,
    List<Operand> operands,
    @Nullable Operand target,
    @Nullable Action condition) {

  private static final Map<String, Action> PARSED = new ConcurrentHashMap<>();

  /** Calls the method of this name that has one parameter for each operand. */
  public static Action call(Class<?> owner, String name, Operand... operands) {
    return Helpers.call(owner, name, List.of(operands));
  }

  /** Reads {@code [operand = ]Helper.method(operands)[ if Helper.method(operands)]}. */
  public static Action parse(String text) {
    Action action = PARSED.get(text);
    if (action == null) {
      int equals = text.indexOf(" = ");
      int start = equals < 0 ? 0 : equals + 3;
      int dot = text.indexOf('.', start);
      int open = text.indexOf('(');
      int close = text.indexOf(')');
      String rest = text.substring(close + 1);
      if (!rest.isEmpty() && !rest.startsWith(" if ")) {
        throw new IllegalArgumentException("it is not an action");
      }
      List<Operand> operands = new ArrayList<>();
      for (String operand : text.substring(open + 1, close).split(",", -1)) {
        if (!operand.isEmpty()) {
          operands.add(Operand.parse(operand.trim()));
        }
      }
      Action call =
          Helpers.call(text.substring(start, dot), text.substring(dot + 1, open), operands);
      action =
          call.with(
              equals < 0 ? null : Operand.parse(text.substring(0, equals)),
              rest.isEmpty() ? null : parse(rest.substring(" if ".length())));
      PARSED.put(text, action);
    }
    return action;
  }

  /** Returns this action with its result stored in an operand. */
  public Action into(Operand replaced) {
    return with(replaced, condition);
  }

  boolean uses(Operand.Kind kind) {
    for (Operand operand : operands) {
      if (operand.kind == kind) {
        return true;
      }
    }
    return target != null && target.kind == kind;
  }

  private Action with(@Nullable Operand replaced, @Nullable Action guard) {
    return new Action(owner, name, descriptor, operands, replaced, guard);
  }
}
