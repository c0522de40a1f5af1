package dev.ambit.agent.jdk.threads;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Operand.THIS;

import dev.ambit.agent.rules.Installer;
import dev.ambit.agent.rules.Table;
import dev.ambit.agent.weave.Transformer;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Lets change listeners hear of the start of a thread that overrides {@code run}. The JVM calls
 * that method directly, so the hook must go in the subclass, which is rewritten when first it
 * matters.
 */
public final class ThreadSubclasses implements Consumer<Class<?>> {
  private final Installer installer;

  /** By name, as hooks are. Guarded by this. */
  private final Set<String> hooked = new HashSet<>();

  private static final class Hooks extends Table {
    Hooks(Class<?> type) {
      optional(type.getName()).otherwise("change listeners do not hear of its start");
      in(Transformer.nameOf(type)).method("?run()V").onEntry(call(Threads.class, "begin", THIS));
    }
  }

  public ThreadSubclasses(Installer installer) {
    this.installer = installer;
  }

  /** Hooks the {@code run} method of a class of thread that is about to start. */
  @Override
  public synchronized void accept(Class<?> threadClass) {
    try {
      Class<?> overrider = threadClass.getMethod("run").getDeclaringClass();
      if (overrider != Thread.class && hooked.add(overrider.getName())) {
        installer.add(new Hooks(overrider));
      }
    } catch (NoSuchMethodException | LinkageError e) {
      Transformer.warn("cannot tell listeners when a " + threadClass.getName() + " starts: " + e);
    }
  }
}
