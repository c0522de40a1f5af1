package dev.ambit.agent.jdk.threads;

import dev.ambit.agent.jdk.internal.vm.ThreadContainer;
import dev.ambit.agent.jdk.internal.vm.ThreadContainers;
import dev.ambit.agent.weave.InJavaBase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Lists the live threads, virtual ones included, without stopping them. */
@InJavaBase
public final class AllThreads {
  private AllThreads() {}

  public static List<Thread> list() {
    List<Thread> threads = new ArrayList<>();
    if (Runtime.version().feature() >= 21) {
      try {
        addAll(ThreadContainers.root(), threads);
        return threads;
      } catch (LinkageError different) {
        // The platform threads can still be listed.
      }
    }
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    Thread[] found = new Thread[2 * group.activeCount() + 16];
    return Arrays.asList(found).subList(0, group.enumerate(found));
  }

  private static void addAll(ThreadContainer container, List<Thread> threads) {
    threads.addAll(container.threads().toList());
    for (ThreadContainer child : container.children().toList()) {
      addAll(child, threads);
    }
  }
}
