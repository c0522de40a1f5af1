package dev.ambit.agent.adoption;

import dev.ambit.agent.rules.Agent;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.rules.Unheard;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.support.Background;
import dev.ambit.engine.variables.TaskSlot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adopts thread locals. {@code ThreadLocal} itself is left alone until the first. */
@InJavaBase
public final class Adoptions {
  /** The field of a thread local that has its hash. */
  public static final String HASH = "threadLocalHashCode";

  private static final Set<Adopted> ALL = ConcurrentHashMap.newKeySet();
  private static final Set<Adopted> WITH_CHILD_VALUES = ConcurrentHashMap.newKeySet();

  private static volatile boolean any;

  private Adoptions() {}

  /** Adopts what is being written to the field that a {@code carry} rule names. */
  public static void carry(@Nullable Object value) {
    if (value instanceof ThreadLocal<?> variable) {
      adopt(variable, null);
    } else if (value != null) {
      Class<?> writer =
          StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
      Agent.get()
          .warn(
              "ignores a carry rule for "
                  + writer.getName()
                  + ": the field holds a "
                  + value.getClass().getName()
                  + ". Name a field that holds a ThreadLocal, or give the state's accessors to"
                  + " TaskLocal.adopt.");
    }
  }

  /** Adopts a thread local that may be in use. The calling code keeps the value that it has. */
  public static boolean adoptInUse(ThreadLocal<?> variable) {
    if (isAdopted(variable)) {
      return true;
    }
    // Looking would make an initial value. Even a null one is an entry that threads inherit.
    boolean looks = !ThreadLocalAccess.overrides(variable, "initialValue");
    Object value = looks ? ThreadLocalAccess.storedValue(variable) : null;
    if (looks && value == null) {
      variable.remove();
    }
    boolean fits = adopt(variable, null);
    Adopted adopted = Diversions.find(variable, ThreadLocalAccess.hashOf(variable));
    if (adopted != null && value != null) {
      if (Diversions.inScope()) {
        adopted.write(value);
      } else if (!ThreadCell.mine().muted) {
        // In a static initialiser the value may be that of the request which caused it to run.
        RootValues.note(adopted, true);
      }
    }
    return fits;
  }

  /**
   * Adopts a thread local, unless it is adopted already. Returns false if the hooks do not fit.
   *
   * @param copier makes each task's own copy of a value; it must keep no class loader
   */
  public static boolean adopt(
      ThreadLocal<?> variable, @Nullable Function<Object, @Nullable Object> copier) {
    Object saved = Unheard.enterRoot();
    try {
      if (!Agent.get().install("adoption/thread-locals.rules", ThreadLocal.class)) {
        return false;
      }
      Adopted adopted = new Adopted(variable, copier);
      any = true;
      if (Diversions.add(variable, adopted)) {
        ALL.add(adopted);
        if (adopted.inheritable
            && ThreadLocalAccess.overrides(variable, "childValue", Object.class)) {
          Agent.get().install("adoption/child-values.rules", Thread.class);
          WITH_CHILD_VALUES.add(adopted);
        }
        Background.whenUnreachable(variable, () -> forget(adopted));
      }
      return true;
    } finally {
      Unheard.exit(saved);
    }
  }

  private static void forget(Adopted adopted) {
    Diversions.forget(adopted);
    ALL.remove(adopted);
    WITH_CHILD_VALUES.remove(adopted);
  }

  public static boolean isAdopted(ThreadLocal<?> variable) {
    return any && Diversions.find(variable, ThreadLocalAccess.hashOf(variable)) != null;
  }

  /** Returns what the calling thread has set in the root. */
  public static Map<TaskSlot, Object> rootValues() {
    return any ? RootValues.ofThisThread() : Map.of();
  }

  /** Returns the adopted thread locals in which the calling task has a value; none in the root. */
  public static List<ThreadLocal<?>> withValues() {
    List<ThreadLocal<?>> found = new ArrayList<>();
    if (ScopeState.current() != ScopeState.ROOT) {
      for (Adopted adopted : ALL) {
        ThreadLocal<?> variable = adopted.get();
        if (variable != null && adopted.slot.get() != null) {
          found.add(variable);
        }
      }
    }
    return found;
  }

  /** Called once a new thread has been given its scope. */
  public static void constructed(Thread thread) {
    ThreadCell cell = ThreadCell.of(thread);
    if (cell != null && cell.frame != null && cell.frame.scope != ScopeState.ROOT) {
      for (Adopted adopted : WITH_CHILD_VALUES) {
        adopted.giveChildValue(thread, cell);
      }
    }
  }
}
