package dev.ambit.agent.jdk.threads;

import dev.ambit.agent.weave.Action;
import dev.ambit.agent.weave.ClassHooks;
import dev.ambit.agent.weave.ClassWeaver;
import dev.ambit.agent.weave.Operand;
import dev.ambit.agent.weave.Rewriter;
import dev.ambit.agent.weave.Transformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets change listeners hear of the start of a thread that overrides {@code run}. The JVM calls
 * that method directly, so the hook must go in the subclass, which is rewritten when first it
 * matters.
 */
public final class ThreadSubclassWeaver implements Rewriter, Consumer<Class<?>> {
  private final Instrumentation instrumentation;
  private final Set<Class<?>> subclasses =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  public ThreadSubclassWeaver(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** Hooks the {@code run} method of a class of thread that is about to start. */
  @Override
  public synchronized void accept(Class<?> threadClass) {
    try {
      Class<?> overrider = threadClass.getMethod("run").getDeclaringClass();
      if (overrider != Thread.class && subclasses.add(overrider)) {
        instrumentation.retransformClasses(overrider);
      }
    } catch (NoSuchMethodException | UnmodifiableClassException | LinkageError e) {
      Transformer.warn("cannot tell listeners when a " + threadClass.getName() + " starts: " + e);
    }
  }

  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    return false;
  }

  @Override
  public byte @Nullable [] rewrite(
      @Nullable ClassLoader loader, String name, @Nullable Class<?> loaded, byte[] classFile) {
    if (loaded == null || !subclasses.contains(loaded)) {
      return null;
    }
    ClassHooks hooks =
        new ClassHooks(name)
            .method("run()V")
            .onEntry(Action.call(Threads.class, "begin", Operand.THIS));
    return ClassWeaver.weave(hooks, loaded, classFile).classFile();
  }
}
