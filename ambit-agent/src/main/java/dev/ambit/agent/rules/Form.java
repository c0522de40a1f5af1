package dev.ambit.agent.rules;

/**
 * One kind of line in a rule file. A feature adds a form by implementing this, and giving it to the
 * {@link Installer}.
 */
public interface Form {
  /** Returns the line's first word, in lower case. */
  String word();

  /**
   * Adds the hooks that a line asks for.
   *
   * @throws IllegalArgumentException with the cause and the fix, if the line is not of this form
   */
  void add(Rule rule, ClassHooks hooks);
}
