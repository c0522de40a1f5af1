package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;

/** The thread locals of a request, which the Spring Boot starter replaces if it is there. */
public final class SpringHolderHooks extends Table {
  public SpringHolderHooks() {
    replaceThreadLocals(in("org/springframework/context/i18n/LocaleContextHolder"));
    replaceThreadLocals(in("org/springframework/web/context/request/RequestContextHolder"));
  }

  static void replaceThreadLocals(ClassHooks holder) {
    holder
        .method("?<clinit>")
        .afterCall("ThreadLocal.<init>", call(SpringStarter.class, "storage", RESULT).into(RESULT));
  }
}
