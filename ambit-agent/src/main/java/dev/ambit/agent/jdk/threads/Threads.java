package dev.ambit.agent.jdk.threads;

import dev.ambit.agent.rules.Agent;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.ChangeListeners;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.operations.OperationState;
import org.jspecify.annotations.Nullable;

/** The life of a thread: which scope it belongs to, and its hold on that scope's operation. */
@InJavaBase
public final class Threads {
  private static final String VIRTUAL = "java.lang.VirtualThread";

  /** A pool's task threw this, in this frame, and its worker is about to die of it. */
  private record Failure(Throwable thrown, Frame frame) {}

  private Threads() {}

  public static Object newCell() {
    return new ThreadCell();
  }

  public static void constructed(Thread thread) {
    Frame creator = ThreadCell.mine().capture();
    if (creator != null) {
      boolean forPool = !isVirtual(thread) && FactoryDetector.isInsideFactory();
      give(thread, forPool ? null : creator, forPool ? "a ThreadFactory made it" : null);
    }
  }

  private static boolean isVirtual(Thread thread) {
    return thread.getClass().getName().equals(VIRTUAL);
  }

  public static void daemonSet(Thread thread, boolean daemon) {
    if (daemon) {
      give(thread, null, "it was made a daemon");
    }
  }

  /** Makes a thread that has not started shared infrastructure. */
  public static void giveToRoot(@Nullable Thread thread) {
    give(thread, null, "it is the JDK's own");
  }

  /** Makes a thread that a factory made for a single task belong to that task's submitter. */
  public static void giveToCurrent(@Nullable Thread thread) {
    give(thread, ThreadCell.mine().capture(), null);
  }

  private static void give(@Nullable Thread thread, @Nullable Frame frame, @Nullable String why) {
    ThreadCell cell = thread == null ? null : ThreadCell.of(thread);
    if (thread == null || cell == null || (cell.frame == null && ThreadCell.mine().frame == null)) {
      return;
    }
    synchronized (cell) {
      if (cell.started || thread.isAlive()) {
        return;
      }
      cell.givenToRoot = why;
      if (cell.frame == frame) {
        return;
      }
      cell.belongTo(frame);
    }
    if (frame != null) {
      Unstarted.watch(cell);
    }
  }

  /** Takes the thread's hold, and returns what {@link #startFailed} needs. */
  public static @Nullable Object starting(Thread thread) {
    ThreadCell cell = ThreadCell.of(thread);
    Frame frame = cell == null || cell.frame == null ? null : Unstarted.start(cell);
    if (cell == null || frame == null) {
      return null;
    }
    if (ChangeListeners.any() && thread.getClass() != Thread.class && !isVirtual(thread)) {
      hookRunOf(thread.getClass());
    }
    OperationState operation = frame.scope.operation();
    if (operation != null) {
      cell.hold = operation.tryHoldForThread(thread, frame);
    }
    return cell;
  }

  private static void hookRunOf(Class<?> subclass) {
    try {
      Class<?> overrider = subclass.getMethod("run").getDeclaringClass();
      if (overrider != Thread.class) {
        Agent.get().install("jdk/threads/subclass.rules", overrider);
      }
    } catch (NoSuchMethodException | LinkageError e) {
      Agent.get().warn("cannot tell listeners when a " + subclass.getName() + " starts: " + e);
    }
  }

  public static void startFailed(@Nullable Object started) {
    if (started instanceof ThreadCell cell) {
      cell.releaseHold();
    }
  }

  /** Called by each {@code run} method that may be a thread's first. */
  public static void begin(Thread thread) {
    ThreadCell cell = ThreadCell.mine();
    if (!cell.begun && thread == Thread.currentThread()) {
      cell.begun = true;
      if (ChangeListeners.any()) {
        ChangeListeners.announce(cell, cell.scope(), ScopeState.ROOT);
      }
    }
  }

  /**
   * Remembers a task's failure, if any, so that the uncaught-exception handler runs in its scope.
   */
  public static void failed(@Nullable Throwable thrown) {
    if (thrown != null && !(thrown instanceof OutOfMemoryError)) {
      ThreadCell cell = ThreadCell.mine();
      Frame frame = cell.capture();
      cell.pending = frame == null ? null : new Failure(thrown, frame);
    }
  }

  public static void uncaught(Throwable thrown) {
    ThreadCell cell = ThreadCell.mine();
    if (cell.pending instanceof Failure failure && failure.thrown == thrown) {
      cell.switchTo(failure.frame);
    }
  }

  /**
   * The last thing that a thread does. Whoever joins it sees its operation's end, if that is due.
   */
  public static void end() {
    ThreadCell cell = ThreadCell.mine();
    cell.pending = null;
    try {
      cell.switchTo(null);
      Ticket.endRunsInside(cell, null);
      if (cell.home instanceof ScopeState scope) {
        cell.loosenHome(scope);
      }
    } finally {
      cell.releaseHold();
    }
  }
}
