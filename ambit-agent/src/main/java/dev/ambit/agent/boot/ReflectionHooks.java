package dev.ambit.agent.boot;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Attachment;

/** Keeps the field that the agent adds out of reflection's sight. */
final class ReflectionHooks extends Table {
  ReflectionHooks() {
    optional("reflection").otherwise("it shows the field " + Attachment.FIELD + " in some classes");
    in("jdk/internal/reflect/Reflection")
        .method("filterFields")
        .onReturn(call(Attachment.class, "hide", argument(0), RESULT).into(RESULT));
  }
}
