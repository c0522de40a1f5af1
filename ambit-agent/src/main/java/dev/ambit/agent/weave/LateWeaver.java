package dev.ambit.agent.weave;

import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Applies tables while the program runs. Such a table cannot add fields, and a class can be in only
 * one of them. Loaded classes are rewritten at once, and the others as they load.
 */
public final class LateWeaver implements Rewriter {
  private final Instrumentation instrumentation;

  /** By class name. Replaced whole, under this object's lock. */
  private volatile Map<String, Target> targets = Map.of();

  private static final class Target {
    final ClassHooks hooks;
    final boolean required;

    /** Why the hooks are not in place; null once they are. Written by whoever loads the class. */
    volatile @Nullable String fault;

    Target(ClassHooks hooks, boolean required) {
      this.hooks = hooks;
      this.required = required;
      this.fault = "the hooks of " + hooks.name() + " were never applied";
    }
  }

  public LateWeaver(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /**
   * Hooks all of a table's classes, which are the JDK's, before returning.
   *
   * @throws IllegalStateException if a hook does not fit this JDK, however often it is tried
   */
  public void require(Table table) {
    Map<String, Target> added = add(table, true);
    for (String name : added.keySet()) {
      try {
        Class.forName(name.replace('/', '.'), false, null);
      } catch (ClassNotFoundException e) {
        throw cannotWork("there is no class " + name);
      }
    }
    rewriteLoaded(added);
    for (Target target : added.values()) {
      String fault = target.fault;
      if (fault != null) {
        throw cannotWork(fault);
      }
    }
  }

  /** Hooks those of a table's classes that the program loads, and warns of any that do not fit. */
  public void offer(Table table) {
    rewriteLoaded(add(table, false));
  }

  private static IllegalStateException cannotWork(String reason) {
    return new IllegalStateException(JdkWeaver.misfit("Ambit's agent cannot work: " + reason));
  }

  private synchronized Map<String, Target> add(Table table, boolean required) {
    Map<String, Target> all = new HashMap<>(targets);
    Map<String, Target> added = new HashMap<>();
    for (ClassHooks hooks : table.classes) {
      Target target = all.getOrDefault(hooks.name(), new Target(hooks, required));
      all.put(hooks.name(), target);
      added.put(hooks.name(), target);
    }
    targets = all;
    return added;
  }

  private void rewriteLoaded(Map<String, Target> added) {
    List<Class<?>> stale = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      Target target = added.get(Transformer.nameOf(type));
      if (target != null && target.fault != null && instrumentation.isModifiableClass(type)) {
        stale.add(type);
      }
    }
    try {
      instrumentation.retransformClasses(stale.toArray(new Class<?>[0]));
    } catch (UnmodifiableClassException | LinkageError | UnsupportedOperationException e) {
      String fault = "cannot rewrite " + stale + ": " + e;
      for (Target target : added.values()) {
        target.fault = fault;
      }
      throw cannotWork(fault);
    }
  }

  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    return false;
  }

  @Override
  public byte @Nullable [] rewrite(
      @Nullable ClassLoader loader, String name, @Nullable Class<?> loaded, byte[] classFile) {
    Target target = targets.get(name);
    if (target == null) {
      return null;
    }
    try {
      byte[] woven = ClassWeaver.weave(target.hooks, loaded, classFile).classFile();
      target.fault = null;
      return woven;
    } catch (Misfit e) {
      target.fault = String.valueOf(e.getMessage());
      if (!target.required) {
        Transformer.warn("cannot keep scopes apart in this class: " + e.getMessage());
      }
      return null;
    }
  }
}
