package dev.ambit.agent.jdk.threads;

import dev.ambit.agent.weave.Table;

/**
 * AWT's event thread, and the one that keeps the JVM alive for it. The first event starts them, and
 * they are neither daemons nor made by a factory, so no general rule gives them to the root.
 */
public final class AwtHooks extends Table {
  public AwtHooks() {
    in("java/awt/EventQueue").method("postEventPrivate", "initDispatchThread").runInRoot();
  }
}
