package dev.ambit.agent.weave;

import java.util.Collection;
import java.util.Map;

/** Checks that the fields which a table's hooks read from other classes exist. */
final class ForeignFields {
  private ForeignFields() {}

  /**
   * Checks the hooks of some classes against the fields that each woven class was seen to declare.
   *
   * @throws Misfit if one is missing
   */
  static void check(Collection<ClassHooks> classes, Map<String, Map<String, String>> declared) {
    for (ClassHooks hooks : classes) {
      for (Hook hook : hooks.hooks) {
        for (Operand operand : hook.action().operands) {
          for (Operand field = operand; field != null; field = field.of) {
            Map<String, String> fields = field.owner == null ? null : declared.get(field.owner);
            if (field.descriptor != null
                && (fields == null || !field.descriptor.equals(fields.get(field.name)))) {
              throw new Misfit(
                  "the hook "
                      + hook.describe(hooks.name())
                      + " needs a field "
                      + field.owner
                      + "."
                      + field.name);
            }
          }
        }
      }
    }
  }
}
