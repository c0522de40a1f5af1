package dev.ambit.agent.weave;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call to a public static method of a helper, which a hook injects. */
public final class Action {
  public final Class<?> owner;
  final String name;
  final String descriptor;
  final Operand[] operands;
  final @Nullable Operand target;

  private Action(
      Class<?> owner,
      String name,
      String descriptor,
      Operand[] operands,
      @Nullable Operand target) {
    this.owner = owner;
    this.name = name;
    this.descriptor = descriptor;
    this.operands = operands;
    this.target = target;
  }

  /** Calls the method of this name that has one parameter for each operand. */
  public static Action call(Class<?> owner, String name, Operand... operands) {
    String descriptor = Helpers.descriptorOf(owner, name, operands.length);
    return new Action(owner, name, descriptor, operands.clone(), null);
  }

  /** Returns this action with its result stored in an operand. Otherwise it is discarded. */
  public Action into(Operand replaced) {
    return new Action(owner, name, descriptor, operands, replaced);
  }

  boolean uses(Operand operand) {
    return target == operand || Arrays.asList(operands).contains(operand);
  }

  /**
   * Checks the fields that it reads from other classes against the members of those classes.
   *
   * @throws Misfit if one is missing
   */
  public void checkFields(Map<String, Map<String, String>> members) {
    for (Operand operand : operands) {
      for (Operand it = operand; it != null; it = it.of) {
        if (it.owner != null
            && !Objects.equals(
                it.descriptor, members.getOrDefault(it.owner, Map.of()).get(it.name))) {
          throw new Misfit(it.owner.replace('/', '.') + " has no field " + it.name);
        }
      }
    }
  }
}
