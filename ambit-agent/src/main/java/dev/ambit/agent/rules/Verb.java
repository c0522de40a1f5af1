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
    ClassHooks unused =
        switch (this) {
          case SHARED -> hooks.shared(rule.methodAlone());
          case CALLBACK -> hooks.callback(rule.argument(), rule.method());
          case QUEUED -> hooks.queued(rule.argument(), rule.method());
          case OWNED -> hooks.owned(rule.methodAlone());
          case OWNED_LAST -> hooks.ownedLast(rule.methodAlone());
        };
  }
}
