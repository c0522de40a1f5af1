package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.ClassHooks;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Action;
import java.util.List;

/**
 * Spring Security's current context, which the Spring Boot starter stores if it is there. A context
 * is changed in place, so the starter must hear of each change to keep a task's user apart from it.
 */
public final class SpringSecurityHooks extends Table {
  private static final String CONTEXT = "org/springframework/security/core/context/";

  public SpringSecurityHooks() {
    Action report = call(SpringStarter.class, "report", THIS, argument(0));
    for (String kind : List.of("ThreadLocal", "InheritableThreadLocal")) {
      ClassHooks strategy = in(CONTEXT + kind + "SecurityContextHolderStrategy");
      SpringHolderHooks.replaceThreadLocals(strategy);
      strategy.method("setContext").onReturn(report);
    }
    in(CONTEXT + "SecurityContextImpl").method("setAuthentication").onEntry(report);
  }
}
