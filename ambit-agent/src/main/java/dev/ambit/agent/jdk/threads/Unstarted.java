package dev.ambit.agent.jdk.threads;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.WeakFrame;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a thread that is never started from keeping the scope that made it. After a second or two
 * it refers to that scope only weakly. Most threads start before the next is made, so only the
 * newest is remembered, and those that it overtakes are listed.
 */
@InJavaBase
public final class Unstarted extends Expiring<ThreadCell> {
  private static final AtomicReference<@Nullable ThreadCell> NEWEST = new AtomicReference<>();
  private static final Unstarted LISTS = new Unstarted();

  private Unstarted() {}

  static void watch(ThreadCell cell) {
    LISTS.add(NEWEST.getAndSet(cell));
    LISTS.sweepSoon();
  }

  private void add(@Nullable ThreadCell cell) {
    if (cell != null && !cell.started) {
      list(cell);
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
    add(NEWEST.getAndSet(null));
    super.run();
  }

  @Override
  protected void expire(ThreadCell cell) {
    synchronized (cell) {
      Frame frame = cell.frame;
      if (!cell.started && frame != null && !(frame instanceof WeakFrame)) {
        cell.frame = new WeakFrame(frame);
        cell.loosenHome(frame.scope);
      }
    }
  }
}
