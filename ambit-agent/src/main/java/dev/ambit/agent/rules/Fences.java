package dev.ambit.agent.rules;

import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Hook;
import dev.ambit.agent.weave.Misfit;
import dev.ambit.agent.weave.Outline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What stands in for a feature that does not fit.
 *
 * <p>No hooks at all would not be safe: a listener would run as whoever completes its future. So
 * each class gets its verbs' fences. If even one of those has no place, the code that it stood for
 * has moved, and could be anywhere in the library. Then each method in its packages that starts
 * work or calls back runs in the root. Such calls are recognised by public names, which versions
 * keep.
 */
final class Fences {
  private final List<String> callsOut = new ArrayList<>();

  /** Names the library's own kinds of callback, each as the end of its "owner.name". */
  void add(String... sites) {
    for (String site : sites) {
      callsOut.add(site + "(");
    }
  }

  /** If a fence has no place, all the class's methods run in the root, and this returns false. */
  static boolean apply(ClassHooks hooks, ClassFile file) {
    try {
      hooks.weaverOf(file, hooks.fences).weave();
      return true;
    } catch (Misfit moved) {
      ClassHooks all = new ClassHooks(hooks.name).method("?" + Hook.EVERY_METHOD);
      all = hooks.unheard ? all.sharedUnheard().method("?<clinit>").sharedUnheard() : all.shared();
      hooks.weaverOf(file, all.hooks).weave();
      return false;
    }
  }

  /** Returns whether every fence has its place in a loader's class files. */
  static boolean fit(Collection<ClassHooks> classes, @Nullable ClassLoader loader) {
    try {
      for (ClassHooks hooks : classes) {
        ClassFile file = ClassFile.read(loader, hooks.name);
        if (file == null ? hooks.isExpectedOf(loader) : !apply(hooks, file)) {
          return false;
        }
      }
      return true;
    } catch (RuntimeException unreadable) {
      return false;
    }
  }

  void applyToCallsOut(ClassFile file) {
    ClassHooks fences = new ClassHooks(file.name);
    for (Outline.Member method : new Outline(file).methods) {
      for (String call : method.calls()) {
        if (leadsOut(call) && !method.signature().startsWith("<clinit>")) {
          fences.method("?" + method.signature()).shared();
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
}
