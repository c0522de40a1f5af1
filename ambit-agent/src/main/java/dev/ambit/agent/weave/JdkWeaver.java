package dev.ambit.agent.weave;

import dev.ambit.engine.Strand;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies the tables that every program needs, at start-up, and knows whether each hook took. */
public final class JdkWeaver implements Rewriter {
  /** Not changed after construction. */
  private final Map<String, ClassHooks> classes = new LinkedHashMap<>();

  /** The fields of each class that has been woven. Guarded by this. */
  private final Map<String, Map<String, String>> woven = new HashMap<>();

  /** Guarded by this. */
  private @Nullable String failure;

  public JdkWeaver(List<Table> tables) {
    for (Table table : tables) {
      for (ClassHooks hooks : table.classes) {
        ClassHooks earlier = classes.putIfAbsent(hooks.name(), hooks);
        if (earlier != null) {
          earlier.hooks.addAll(hooks.hooks);
          earlier.attaches |= hooks.attaches;
        }
      }
    }
  }

  public Collection<ClassHooks> classes() {
    return classes.values();
  }

  /** Loads the classes that weaving needs, by weaving a small class and discarding the result. */
  public void warmUp() {
    ClassHooks hooks = new ClassHooks("").withAttachment().method("<init>").runInRoot();
    ClassWeaver.weave(hooks, null, RuntimeMethods.classFileOf(Strand.class)).classFile();
  }

  /**
   * Initialises the classes that the hooks call, so that none does so from inside the JDK's locks.
   */
  public void initialiseActions() throws ClassNotFoundException {
    for (ClassHooks hooks : classes.values()) {
      for (Hook hook : hooks.hooks) {
        Class.forName(hook.action().owner.getName(), true, null);
      }
    }
  }

  @Override
  public synchronized boolean wantsLoaded(Class<?> type, String name) {
    return type.getClassLoader() == null && classes.containsKey(name) && !woven.containsKey(name);
  }

  @Override
  public byte @Nullable [] rewrite(
      @Nullable ClassLoader loader, String name, @Nullable Class<?> loaded, byte[] classFile) {
    ClassHooks hooks = loader == null ? classes.get(name) : null;
    if (hooks == null) {
      return null;
    }
    try {
      ClassWeaver weaver = ClassWeaver.weave(hooks, loaded, classFile);
      byte[] result = weaver.classFile();
      synchronized (this) {
        woven.put(name, weaver.fields);
      }
      return result;
    } catch (RuntimeException e) {
      synchronized (this) {
        failure = e instanceof Misfit ? e.getMessage() : "cannot rewrite " + name + ": " + e;
      }
      return null;
    }
  }

  /**
   * Checks that every hook is in place.
   *
   * @throws IllegalStateException if one is not
   */
  public synchronized void checkAllTook() {
    if (failure != null) {
      throw new IllegalStateException(misfit(failure));
    }
    for (String name : classes.keySet()) {
      if (!woven.containsKey(name)) {
        throw new IllegalStateException(misfit("the hooks of " + name + " were never applied"));
      }
    }
    try {
      ForeignFields.check(classes.values(), woven);
    } catch (Misfit e) {
      throw new IllegalStateException(misfit(String.valueOf(e.getMessage())), e);
    }
  }

  /** Adds the fix to a reason why the hooks do not fit. */
  public static String misfit(String reason) {
    return reason + ". Use JDK 17, 21 or 25, or a version of Ambit that supports this one";
  }
}
