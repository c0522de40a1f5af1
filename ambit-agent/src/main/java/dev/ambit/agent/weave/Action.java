package dev.ambit.agent.weave;

import org.jspecify.annotations.Nullable;

/** A call to a public static method of the run-time package: the only code that a hook injects. */
public final class Action {
  final Class<?> owner;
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
    String descriptor = RuntimeMethods.descriptorOf(owner, name, operands.length);
    return new Action(owner, name, descriptor, operands.clone(), null);
  }

  /** Returns this action with its result stored in an operand. Otherwise it is discarded. */
  public Action into(Operand replaced) {
    return new Action(owner, name, descriptor, operands, replaced);
  }
}
