package dev.ambit.agent.rules;

import java.util.Locale;

/** The forms of rule that stand for the verbs of {@link ClassHooks}. */
public enum Verb implements Form {
  SHARED,
  CALLBACK,
  QUEUED,
  OWNED,
  OWNED_LAST;

  @Override
  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @Override
  public void add(Rule rule, ClassHooks hooks) {
    boolean takesArgument = this == CALLBACK || this == QUEUED;
    hooks.method(takesArgument ? rule.method() : rule.methodAlone());
    hooks.addVerb(word(), takesArgument ? rule.argument() : 0);
  }
}
