package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;
import static dev.ambit.agent.weave.Operand.argument;

import dev.ambit.agent.rules.Table;

/** Tells the Spring Boot starter, if it is there, when Micrometer's accessors change. */
public final class AccessorHooks extends Table {
  public AccessorHooks() {
    feature().otherwise("an accessor that is registered after start-up does not follow tasks");
    in("io/micrometer/context/ContextRegistry")
        .method(
            "registerThreadLocalAccessor(Lio/micrometer/context/ThreadLocalAccessor;",
            "?removeThreadLocalAccessor")
        .onReturn(call(SpringStarter.class, "report", THIS, argument(0)));
  }
}
