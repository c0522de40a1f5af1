package dev.ambit.agent.adoption;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Hook.Point.WRITE;
import static dev.ambit.agent.weave.Operand.passed;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Form;
import dev.ambit.agent.rules.Rule;
import dev.ambit.agent.weave.Hook;

/** The rule {@code carry class#field}, which adopts whatever the class writes to that field. */
public final class Carry implements Form {
  public Carry() {}

  @Override
  public String word() {
    return "carry";
  }

  @Override
  public void add(Rule rule, ClassHooks hooks) {
    String field = rule.member();
    if (rule.className().endsWith("*")
        || !Character.isJavaIdentifierStart(field.charAt(0))
        || !rule.parenthesised().isEmpty()) {
      throw new IllegalArgumentException(
          "carry names one field of one class, as in: carry com.acme.TenantContext#CURRENT");
    }
    hooks
        .method((rule.optional() ? "?" : "") + Hook.ALL_CODE)
        .on(WRITE, rule.className() + "." + field, call(Adoptions.class, "carry", passed(0)));
  }
}
