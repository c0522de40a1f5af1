package dev.ambit.agent.jdk.threads;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.WeakFrame;
import dev.ambit.engine.support.Alarm;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a thread that is never started from keeping the scope that made it. After a second or two
 * it refers to that scope only weakly. Most threads start before the next is made, so only the
 * newest is remembered, and those that it overtakes are listed.
 */
@InJavaBase
public final class Unstarted implements Runnable {
  private static final AtomicReference<@Nullable ThreadCell> NEWEST = new AtomicReference<>();
  private static final Unstarted LISTS = new Unstarted();
  private static final Alarm SWEEP = new Alarm(TimeUnit.SECONDS.toNanos(1), LISTS);

  /** Guarded by this. */
  private List<ThreadCell> overtaken = new ArrayList<>();

  /** Those that the last sweep found. Only the sweep touches it. */
  private List<ThreadCell> due = List.of();

  private Unstarted() {}

  static void watch(ThreadCell cell) {
    LISTS.add(NEWEST.getAndSet(cell));
    SWEEP.set();
  }

  private void add(@Nullable ThreadCell cell) {
    if (cell != null && !cell.started) {
      synchronized (this) {
        overtaken.add(cell);
      }
    }
  }

  /** Returns the frame that a thread begins in, which it keeps from now on. */
  public static @Nullable Frame start(ThreadCell cell) {
    synchronized (cell) {
      cell.started = true;
      if (cell.frame instanceof WeakFrame weak) {
        cell.belongTo(weak.take());
      }
      return cell.frame;
    }
  }

  @Override
  public void run() {
    for (ThreadCell cell : due) {
      synchronized (cell) {
        Frame frame = cell.frame;
        if (!cell.started && frame != null && !(frame instanceof WeakFrame)) {
          cell.frame = new WeakFrame(frame);
          cell.loosenHome(frame.scope);
        }
      }
    }
    add(NEWEST.getAndSet(null));
    synchronized (this) {
      due = overtaken;
      overtaken = new ArrayList<>();
    }
    if (!due.isEmpty()) {
      SWEEP.set();
    }
  }
}
