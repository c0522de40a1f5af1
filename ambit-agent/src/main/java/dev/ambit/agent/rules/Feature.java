package dev.ambit.agent.rules;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.ClassWeaver;
import dev.ambit.agent.weave.Misfit;
import dev.ambit.agent.weave.Transformer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Hooks that are applied all together or not at all, since a hand-off's two halves are often in
 * different classes, and one without the other could give a wrong scope. A misfit gets {@link
 * Fences}.
 *
 * <p>A library's classes load one by one. So when a loader defines the first class of its packages,
 * hooked or not, the whole feature is tried against that loader's class files. Any other feature is
 * tried by applying it.
 *
 * <p>No lock is held while a class is loaded or read: the caller holds class-loading locks.
 */
final class Feature {
  enum Need {
    /** The JVM must not run without it. */
    REQUIRED,
    /** There is a slower way, and nothing is printed. */
    SHORTCUT,
    /** It goes off with one warning. */
    OPTIONAL,
    /** A line of someone else's rule file. A misfit is a mistake in it, and is ignored. */
    RULE
  }

  private enum Fit {
    WHOLE,
    FENCED,
    MOVED
  }

  private static final String LOST = "its tasks run in the root scope";

  final Need need;
  final String name;
  final Map<String, ClassHooks> classes = new LinkedHashMap<>();
  final List<ClassHooks> patterns = new ArrayList<>();
  final Fences fences = new Fences();

  /** Whether it only adds to the classes that the program loads, and so does not claim them. */
  final boolean incidental;

  /** How the names of a library's classes begin. Empty unless this is a library's. */
  String[] packages = {};

  /** For the warning, what happens without it. */
  String consequence = LOST;

  /** The members of each of the JDK's classes that has had the hooks. */
  private final Map<String, Map<String, String>> woven = new ConcurrentHashMap<>(0);

  // Guarded by this.
  private final Map<@Nullable ClassLoader, Fit> verdicts = new WeakHashMap<>(0);
  private @Nullable String fault;

  /** Whether it was installed, and then found not to fit. */
  volatile boolean withdrawn;

  Feature(Need need, String name, boolean incidental) {
    this.need = need;
    this.name = name;
    this.incidental = incidental;
  }

  ClassHooks in(String className) {
    ClassHooks hooks = classes.get(className);
    if (hooks == null) {
      hooks = new ClassHooks(className);
      if (className.endsWith("*")) {
        patterns.add(hooks);
      } else {
        classes.put(className, hooks);
      }
    }
    return hooks;
  }

  private @Nullable ClassHooks hooksOf(String className) {
    for (int i = 0; i < patterns.size(); i++) {
      String pattern = patterns.get(i).name;
      if (className.regionMatches(0, pattern, 0, pattern.length() - 1)) {
        return patterns.get(i);
      }
    }
    return classes.get(className);
  }

  private Fit fitOf(@Nullable ClassLoader loader, String className) {
    if (Transformer.startsWithAny(className, packages)) {
      return verdictOf(loader);
    }
    return withdrawn ? Fit.FENCED : Fit.WHOLE;
  }

  /** Returns whether a loaded class is not yet as this feature would have it. */
  boolean isStale(@Nullable ClassLoader loader, String className) {
    return (fitOf(loader, className) == Fit.MOVED || hooksOf(className) != null)
        && (loader != null || withdrawn || !woven.containsKey(className));
  }

  void rewrite(ClassFile file) {
    ClassHooks hooks = hooksOf(file.name);
    Fit fit = fitOf(file.loader, file.name);
    if (hooks != null) {
      if (!incidental && need != Need.RULE) {
        file.claim();
      }
      if ((fit != Fit.WHOLE || !apply(hooks, file)) && need != Need.RULE) {
        Fences.apply(hooks, file);
      }
    }
    if (fit == Fit.MOVED) {
      fences.applyToCallsOut(file);
    }
  }

  private boolean apply(ClassHooks hooks, ClassFile file) {
    try {
      Map<String, String> members = weave(hooks, file);
      if (file.loader == null) {
        woven.put(hooks.name, members);
      }
      return true;
    } catch (RuntimeException e) {
      fail(reasonOf(e));
      return false;
    }
  }

  private Map<String, String> weave(ClassHooks hooks, ClassFile file) {
    ClassWeaver weaver = hooks.weaverOf(file);
    weaver.neighbours = woven;
    weaver.weave();
    return weaver.members;
  }

  private static String reasonOf(RuntimeException e) {
    return e instanceof Misfit ? String.valueOf(e.getMessage()) : e.toString();
  }

  private Fit verdictOf(@Nullable ClassLoader loader) {
    synchronized (this) {
      Fit known = verdicts.get(loader);
      if (known != null) {
        return known;
      }
    }
    Fit fit = Fit.WHOLE;
    try {
      for (ClassHooks hooks : classes.values()) {
        ClassFile file = ClassFile.read(loader, hooks.name);
        check(hooks, file == null ? null : weave(hooks, file), loader);
      }
    } catch (RuntimeException e) {
      warn(reasonOf(e));
      fit = Fences.fit(classes.values(), loader) ? Fit.FENCED : Fit.MOVED;
    }
    synchronized (this) {
      Fit earlier = verdicts.putIfAbsent(loader, fit);
      return earlier == null ? fit : earlier;
    }
  }

  /** Takes what a class was seen to declare, or null if it is not there. */
  private static void check(
      ClassHooks hooks, @Nullable Map<String, String> members, @Nullable ClassLoader loader) {
    String name = hooks.name.replace('/', '.');
    if (members == null && hooks.isExpectedOf(loader)) {
      throw new Misfit("there is no class " + name);
    }
    for (String member : hooks.needed) {
      if (members != null && !members.containsKey(member)) {
        throw new Misfit(name + " has no member " + member);
      }
    }
  }

  /** Returns whether it fits, and one of the JDK's classes has its hooks. */
  synchronized boolean isIn(String className) {
    return fault == null && woven.containsKey(className);
  }

  /**
   * Judges a feature whose classes have all been through the transformer. Returns why it does not
   * fit, after which they must go through again, or null if it does.
   */
  @Nullable String judge() {
    try {
      for (ClassHooks hooks : classes.values()) {
        check(hooks, woven.get(hooks.name), null);
      }
    } catch (Misfit e) {
      fail(reasonOf(e));
    }
    synchronized (this) {
      withdrawn = fault != null;
      return fault;
    }
  }

  /** Notes a reason why it does not fit, and reports the first. */
  void fail(String reason) {
    synchronized (this) {
      if (fault != null) {
        return;
      }
      fault = reason;
    }
    warn(reason);
  }

  private void warn(String reason) {
    if (need == Need.RULE) {
      Transformer.warn("ignores " + name + ": " + reason + ".");
    } else if (need == Need.OPTIONAL) {
      String fix = consequence.equals(LOST) ? ", or wrap the tasks with Scope.bind." : ".";
      String what = "does not know this version of " + name + ", so " + consequence;
      Transformer.warn(what + ": " + reason + ". Use a supported version" + fix);
    }
  }
}
