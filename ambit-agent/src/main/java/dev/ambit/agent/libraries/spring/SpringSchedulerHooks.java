package dev.ambit.agent.libraries.spring;

import dev.ambit.agent.weave.Table;

/** Spring's triggered tasks, such as cron jobs, which repeat by scheduling themselves again. */
public final class SpringSchedulerHooks extends Table {
  public SpringSchedulerHooks() {
    in("org/springframework/scheduling/concurrent/ReschedulingRunnable")
        .method("schedule")
        .runInRoot();
  }
}
