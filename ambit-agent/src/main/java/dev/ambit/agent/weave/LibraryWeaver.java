package dev.ambit.agent.weave;

import dev.ambit.agent.jdk.futures.Stages;
import dev.ambit.agent.rules.Trampolines;
import dev.ambit.engine.Handoff;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Applies the libraries' tables as their classes load.
 *
 * <p>A hand-off's two hooks are often in different classes, and one without the other could give a
 * wrong scope. So when a loader defines the first class of a table, the whole table is tried
 * against that loader's class files, and then every class gets its hooks or none does.
 *
 * <p>With no hooks at all, a listener would run in the scope of whoever completes its future, and a
 * connection's next request in the scope of its last. So where a table does not fit, each method
 * that it would have run in some frame runs in the root, if that method still exists. That needs no
 * other half, and can only lose a scope.
 */
public final class LibraryWeaver implements Rewriter {
  private final Candidate[] candidates;

  public LibraryWeaver(List<Library> libraries) {
    candidates = new Candidate[libraries.size()];
    for (int i = 0; i < candidates.length; i++) {
      candidates[i] = new Candidate(libraries.get(i));
    }
  }

  @Override
  public boolean wantsLoaded(Class<?> type, String name) {
    for (Candidate candidate : candidates) {
      if (candidate.hooksOf(name) != null) {
        return true;
      }
    }
    return false;
  }

  @Override
  public byte @Nullable [] rewrite(
      @Nullable ClassLoader loader, String name, @Nullable Class<?> loaded, byte[] classFile) {
    byte[] result = null;
    for (Candidate candidate : candidates) {
      ClassHooks hooks = candidate.hooksOf(name);
      if (hooks != null) {
        ClassHooks applied = candidate.fits(loader) ? hooks : fences(hooks);
        result =
            ClassWeaver.weave(applied, loaded, result == null ? classFile : result).classFile();
      }
    }
    return result;
  }

  /** Returns what is left of a class's hooks when its table does not fit. */
  private static ClassHooks fences(ClassHooks hooks) {
    ClassHooks fences = new ClassHooks(hooks.name());
    Set<String> methods = new LinkedHashSet<>();
    for (Hook hook : hooks.hooks) {
      Action action = hook.action();
      if (action.owner == Handoff.class && action.name.equals("exit")) {
        methods.add(hook.method());
      } else if (action.owner == Stages.class && action.name.equals("leaveScope")) {
        fences.methodIfPresent(hook.method()).inRootFromCall(hook.site());
      } else if (action.owner == Trampolines.class && action.name.equals("startDrain")) {
        fences.methodIfPresent(hook.method()).insteadOfCall(hook.site(), action);
      }
    }
    return fences.methodIfPresent(methods.toArray(new String[0])).runInRoot();
  }

  /** No lock is held while a class is loaded or read: the caller holds class-loading locks. */
  private static final class Candidate {
    private final Library library;

    /** Made on first need. Threads that race make equal ones. */
    private volatile @Nullable Map<String, ClassHooks> classes;

    /** Written before {@link #classes}. */
    private volatile Map<String, String> markers = Map.of();

    /** Guarded by this. */
    private final Map<@Nullable ClassLoader, Boolean> verdicts = new WeakHashMap<>();

    Candidate(Library library) {
      this.library = library;
    }

    @Nullable ClassHooks hooksOf(String name) {
      return name.startsWith(library.prefix()) ? classes().get(name) : null;
    }

    private Map<String, ClassHooks> classes() {
      Map<String, ClassHooks> known = classes;
      if (known == null) {
        known = new HashMap<>();
        Table table = Table.load(library.table());
        for (ClassHooks hooks : table.classes) {
          known.put(hooks.name(), hooks);
        }
        if (table instanceof ModularTable modular) {
          markers = modular.markers;
        }
        classes = known;
      }
      return known;
    }

    boolean fits(@Nullable ClassLoader loader) {
      synchronized (this) {
        Boolean verdict = verdicts.get(loader);
        if (verdict != null) {
          return verdict;
        }
      }
      String misfit = tryTable(loader == null ? ClassLoader.getPlatformClassLoader() : loader);
      synchronized (this) {
        Boolean earlier = verdicts.putIfAbsent(loader, misfit == null);
        if (earlier != null) {
          return earlier;
        }
      }
      if (misfit != null) {
        Transformer.warn(
            "does not know this version of "
                + library.name()
                + ", so its tasks run in the root scope: "
                + misfit
                + ". Use a supported version, or wrap the tasks with Scope.bind.");
      }
      return misfit == null;
    }

    private boolean hasJarOf(ClassHooks hooks, ClassLoader loader) {
      String marker = markers.get(hooks.name());
      return marker == null || loader.getResource(marker + ".class") != null;
    }

    /** Returns why the table does not fit a loader's classes, or null if it does. */
    private @Nullable String tryTable(ClassLoader loader) {
      Map<String, Map<String, String>> fields = new HashMap<>();
      try {
        for (ClassHooks hooks : classes().values()) {
          try (InputStream in = loader.getResourceAsStream(hooks.name() + ".class")) {
            if (in != null) {
              fields.put(hooks.name(), ClassWeaver.weave(hooks, null, in.readAllBytes()).fields);
            } else if (hooks.isRequired() && hasJarOf(hooks, loader)) {
              return "there is no class " + hooks.name();
            }
          }
        }
        ForeignFields.check(classes().values(), fields);
        return null;
      } catch (Misfit e) {
        return e.getMessage();
      } catch (IOException | RuntimeException e) {
        return e.toString();
      }
    }
  }
}
