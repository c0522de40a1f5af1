package dev.ambit.agent.libraries.tomcat;

import dev.ambit.agent.jdk.pools.Pools;
import dev.ambit.agent.weave.InJavaBase;
import java.util.concurrent.LinkedBlockingQueue;

/** The queue of Tomcat's pool. */
@InJavaBase
public final class TomcatQueues {
  private TomcatQueues() {}

  /** Tomcat's own queue may refuse a task, but never changes one, so its nodes can carry tokens. */
  public static void adopted(Object queue) {
    if (queue instanceof LinkedBlockingQueue<?> linked
        && queue.getClass().getName().equals("org.apache.tomcat.util.threads.TaskQueue")) {
      Pools.constructedLinked(linked);
      Pools.mark(queue);
    } else {
      Pools.constructed(queue);
    }
  }
}
