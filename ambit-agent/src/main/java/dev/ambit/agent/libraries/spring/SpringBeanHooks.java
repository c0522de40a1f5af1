package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;

import dev.ambit.agent.rules.Root;
import dev.ambit.agent.rules.Table;

/** Spring's container. What it shares between requests is made in the root. */
public final class SpringBeanHooks extends Table {
  private static final String SUPPORT = "org/springframework/beans/factory/support/";

  public SpringBeanHooks() {
    feature()
        .otherwise("more beans than its singletons may be made in the root")
        .callsBack("ObjectFactory.getObject", "FactoryBean.getObject");
    in(SUPPORT + "DefaultSingletonBeanRegistry")
        .shared("getSingleton(Ljava/lang/String;Lorg/springframework/beans/factory/ObjectFactory;");
    in(SUPPORT + "FactoryBeanRegistrySupport")
        .fence("getObjectFromFactoryBean")
        .method("getObjectFromFactoryBean")
        .afterCall(
            ".containsSingleton", call(Root.class, "leaveScopeIf", RESULT, SAVED).into(SAVED))
        .onExit(call(Root.class, "returnToScope", SAVED));
  }
}
