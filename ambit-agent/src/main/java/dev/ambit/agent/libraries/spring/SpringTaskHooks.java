package dev.ambit.agent.libraries.spring;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.RECEIVER;

import dev.ambit.agent.jdk.threads.Threads;
import dev.ambit.agent.rules.Table;

/**
 * Spring's {@code SimpleAsyncTaskExecutor}, whose threads serve one task even if they are daemons
 * or come from a factory. Its other executors are the JDK's pools.
 */
public final class SpringTaskHooks extends Table {
  public SpringTaskHooks() {
    in("org/springframework/core/task/SimpleAsyncTaskExecutor")
        .method("doExecute")
        .beforeCall("Thread.start", call(Threads.class, "giveToCurrent", RECEIVER));
  }
}
