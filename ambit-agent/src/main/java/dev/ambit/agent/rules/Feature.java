package dev.ambit.agent.rules;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.ClassWeaver;
import dev.ambit.agent.weave.Hook;
import dev.ambit.agent.weave.Misfit;
import dev.ambit.agent.weave.Outline;
import dev.ambit.agent.weave.Transformer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Hooks that are applied all together or not at all, since a hand-off's two halves are often in
 * different classes, and one without the other could give a wrong scope.
 *
 * <p>A library's classes load one by one. So when a loader defines the first class of its packages,
 * hooked or not, the whole feature is tried against that loader's class files. Any other feature is
 * tried by applying it.
 *
 * <p>No hooks at all would not be safe either: a listener would run as whoever completes its
 * future. So a misfit gets its verbs' {@linkplain ClassHooks fences}. If even one of those has no
 * place, the code that it stood for has moved, and could be anywhere in the library. Then each
 * method in its packages that starts work or calls back runs in the root. Such calls are recognised
 * by public names, which versions keep.
 *
 * <p>No lock is held while a class is loaded or read: the caller holds class-loading locks.
 */
public final class Feature {
  enum Need {
    REQUIRED,
    SHORTCUT,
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
  String name;
  final Map<String, ClassHooks> classes = new LinkedHashMap<>();
  final List<ClassHooks> patterns = new ArrayList<>();

  /** Empty unless this is a library's. */
  String[] packages = {};

  /** Whether it only adds to classes that are found at run time, and so does not claim them. */
  boolean incidental;

  private String consequence = LOST;
  private final List<String> callsOut = new ArrayList<>();

  // Guarded by this.
  private final Map<@Nullable ClassLoader, Fit> verdicts = new WeakHashMap<>(0);
  private final Map<String, Map<String, String>> woven = new HashMap<>();
  private @Nullable String fault;

  private volatile boolean withdrawn;

  Feature(Need need, String name) {
    this.need = need;
    this.name = name;
  }

  /** Says, for the warning, what happens without it, if that is not that tasks run in the root. */
  public Feature otherwise(String whatHappens) {
    consequence = whatHappens;
    return this;
  }

  /** Makes it a library's. Each prefix must imply that the library is there. */
  public Feature inPackages(String... prefixes) {
    packages = prefixes.clone();
    return this;
  }

  /** Names the library's own kinds of callback, each as the end of its "owner.name". */
  public Feature callsBack(String... sites) {
    for (String site : sites) {
      callsOut.add(site + "(");
    }
    return this;
  }

  /** Returns whether a feature that was installed is in place. */
  public boolean fits() {
    return !withdrawn;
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
    ClassHooks hooks = classes.get(className);
    for (int i = 0; hooks == null && i < patterns.size(); i++) {
      String pattern = patterns.get(i).name();
      hooks = className.regionMatches(0, pattern, 0, pattern.length() - 1) ? patterns.get(i) : null;
    }
    return hooks;
  }

  private Fit fitOf(@Nullable ClassLoader loader, String className) {
    if (Transformer.startsWithAny(className, packages)) {
      return verdictOf(loader);
    }
    return withdrawn ? Fit.FENCED : Fit.WHOLE;
  }

  boolean changes(@Nullable ClassLoader loader, String className) {
    return fitOf(loader, className) == Fit.MOVED || hooksOf(className) != null;
  }

  void rewrite(ClassFile file) {
    ClassHooks hooks = hooksOf(file.name);
    Fit fit = fitOf(file.loader, file.name);
    if (hooks != null) {
      if (!incidental && need != Need.RULE && classes.containsKey(file.name)) {
        file.claim();
      }
      if ((fit != Fit.WHOLE || !apply(hooks, file)) && need != Need.RULE) {
        hooks.applyFences(file);
      }
    }
    if (fit == Fit.MOVED) {
      fenceCallsOut(file);
    }
  }

  private boolean apply(ClassHooks hooks, ClassFile file) {
    try {
      ClassWeaver weaver = hooks.weaverOf(file);
      weaver.weave();
      synchronized (this) {
        woven.put(hooks.name(), weaver.members);
      }
      return true;
    } catch (RuntimeException e) {
      fail(reasonOf(e));
      return false;
    }
  }

  private static String reasonOf(RuntimeException e) {
    return e instanceof Misfit ? String.valueOf(e.getMessage()) : e.toString();
  }

  private void fenceCallsOut(ClassFile file) {
    ClassHooks fences = new ClassHooks(file.name);
    for (Outline.Member method : new Outline(file).methods) {
      for (String call : method.calls()) {
        if (leadsOut(call) && !method.signature().startsWith("<clinit>")) {
          fences.shared("?" + method.signature());
          break;
        }
      }
    }
    fences.weaverOf(file).weave();
  }

  private boolean leadsOut(String call) {
    for (String site : callsOut) {
      if (call.contains(site)) {
        return true;
      }
    }
    return call.contains("(Ljava/lang/Runnable;")
        || call.contains("(Ljava/util/concurrent/Callable;")
        || call.endsWith(".run()V")
        || call.contains("Callable.call(")
        || call.contains("Thread.<init>(");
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
      tryOn(loader);
    } catch (RuntimeException e) {
      warn(reasonOf(e));
      fit = fencesFit(loader) ? Fit.FENCED : Fit.MOVED;
    }
    synchronized (this) {
      Fit earlier = verdicts.putIfAbsent(loader, fit);
      return earlier == null ? fit : earlier;
    }
  }

  private void tryOn(@Nullable ClassLoader loader) {
    Map<String, Map<String, String>> members = new HashMap<>();
    for (ClassHooks hooks : classes.values()) {
      ClassFile file = ClassFile.read(loader, hooks.name());
      if (file != null) {
        ClassWeaver weaver = hooks.weaverOf(file);
        weaver.weave();
        members.put(hooks.name(), weaver.members);
      } else if (isExpected(hooks, loader)) {
        throw noClass(hooks.name());
      }
    }
    checkMembers(members);
  }

  static Misfit noClass(String className) {
    return new Misfit("there is no class " + className.replace('/', '.'));
  }

  private static boolean isExpected(ClassHooks hooks, @Nullable ClassLoader loader) {
    return hooks.isRequired() && (hooks.marker == null || ClassFile.exists(loader, hooks.marker));
  }

  private boolean fencesFit(@Nullable ClassLoader loader) {
    try {
      for (ClassHooks hooks : classes.values()) {
        ClassFile file = ClassFile.read(loader, hooks.name());
        if (file == null ? isExpected(hooks, loader) : !hooks.applyFences(file)) {
          return false;
        }
      }
      return true;
    } catch (RuntimeException unreadable) {
      return false;
    }
  }

  /** Checks what hooks and helpers read of these classes against what each was seen to declare. */
  private void checkMembers(Map<String, Map<String, String>> declared) {
    for (ClassHooks hooks : classes.values()) {
      Map<String, String> members = declared.get(hooks.name());
      if (members != null) {
        for (String member : hooks.needed) {
          if (!members.containsKey(member)) {
            throw new Misfit(hooks.name().replace('/', '.') + " has no member " + member);
          }
        }
        for (Hook hook : hooks.hooks) {
          hook.action().checkFields(declared);
        }
      }
    }
  }

  synchronized boolean isWoven(String className) {
    return woven.containsKey(className);
  }

  /**
   * Judges a feature whose classes have all been through the transformer. Returns why it does not
   * fit, after which they must go through again, or null if it does.
   */
  @Nullable String judge() {
    try {
      synchronized (this) {
        for (ClassHooks hooks : classes.values()) {
          if (!woven.containsKey(hooks.name()) && hooks.isRequired()) {
            throw noClass(hooks.name());
          }
        }
        checkMembers(woven);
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
