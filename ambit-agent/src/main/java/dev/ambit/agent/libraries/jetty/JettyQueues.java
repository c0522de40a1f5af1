package dev.ambit.agent.libraries.jetty;

import dev.ambit.agent.jdk.pools.WorkQueues;
import dev.ambit.agent.weave.InJavaBase;
import org.jspecify.annotations.Nullable;

/** The queue of Jetty's pool. */
@InJavaBase
public final class JettyQueues {
  private JettyQueues() {}

  /** A pool that was given no queue makes one, and shows it only to a subclass. */
  public static void adopted(Object pool, @Nullable Object given, Object queue) {
    String name = pool.getClass().getName();
    if (given == null && name.equals("org.eclipse.jetty.util.thread.QueuedThreadPool")) {
      WorkQueues.adoptPrivate(queue);
    } else {
      WorkQueues.adopt(queue);
    }
  }
}
