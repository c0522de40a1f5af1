package dev.ambit.agent.libraries.tomcat;

import dev.ambit.agent.jdk.pools.WorkQueues;
import dev.ambit.agent.weave.InJavaBase;

/** The queue of Tomcat's pool. */
@InJavaBase
public final class TomcatQueues {
  private TomcatQueues() {}

  /** Tomcat's own queue may refuse a task, but never changes one, so its nodes can carry tokens. */
  public static void adopted(Object queue) {
    if (queue.getClass().getName().equals("org.apache.tomcat.util.threads.TaskQueue")) {
      WorkQueues.adopt(queue, true);
    } else {
      WorkQueues.adopt(queue);
    }
  }
}
