package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RESULT;
import static dev.ambit.agent.weave.Operand.SAVED;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.field;

import dev.ambit.agent.jdk.futures.Stages;
import dev.ambit.agent.rules.Singletons;
import dev.ambit.agent.weave.Table;

/**
 * Spring's container. What it shares between requests is made in the root. The hooks that call
 * {@link SpringStarter} do nothing unless the application has the Spring Boot starter. Only
 * spring-beans is required, as an application may lack any of the other jars.
 */
public final class SpringHooks extends Table {
  private static final String SPRING = "org/springframework/";

  public SpringHooks() {
    in(SPRING + "beans/factory/support/DefaultSingletonBeanRegistry")
        .method("getSingleton(Ljava/lang/String;Lorg/springframework/beans/factory/ObjectFactory;")
        .runInRoot();
    in(SPRING + "beans/factory/support/FactoryBeanRegistrySupport")
        .method("getObjectFromFactoryBean")
        .afterCall(
            ".containsSingleton", call(Singletons.class, "enterRootIf", RESULT, SAVED).into(SAVED))
        .onExit(call(Stages.class, "returnToScope", SAVED));

    replaceThreadLocals(SPRING + "context/i18n/LocaleContextHolder");
    replaceThreadLocals(SPRING + "web/context/request/RequestContextHolder");

    // The outer hook takes in the error handler; the inner one serves schedulers that hide the
    // task.
    in(SPRING + "scheduling/support/DelegatingErrorHandlingRunnable")
        .methodIfPresent("run")
        .onEntry(call(SpringStarter.class, "beginIfScheduled", THIS, field("delegate")).into(SAVED))
        .onExit(call(SpringStarter.class, "endJob", SAVED));
    in(SPRING + "scheduling/config/Task$OutcomeTrackingRunnable")
        .methodIfPresent("run")
        .onEntry(call(SpringStarter.class, "beginJob", THIS, THIS).into(SAVED))
        .onExit(call(SpringStarter.class, "endJob", SAVED));
  }

  private void replaceThreadLocals(String holder) {
    in(holder)
        .methodIfPresent("<clinit>")
        .afterCall("ThreadLocal.<init>", call(SpringStarter.class, "storage", RESULT).into(RESULT));
  }
}
