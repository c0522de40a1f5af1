package dev.ambit.engine.frames;

import dev.ambit.engine.Host;
import dev.ambit.engine.operations.Cascade;
import dev.ambit.engine.operations.Interruption;
import dev.ambit.engine.operations.OperationState;
import dev.ambit.engine.variables.Mirrors;
import org.jspecify.annotations.Nullable;

/** A thread's pointer to its current frame. Only that thread writes it, once it has started. */
public class Cell {
  /** Null in the root: storing null costs no collector barrier, and a new cell needs no set-up. */
  public @Nullable Frame frame;

  /** The innermost running work that holds an operation. */
  public @Nullable Ticket running;

  /** Whether change listeners are kept from running on this thread. */
  public boolean muted;

  /** On a fiber's thread, the coroutines module's state for it. */
  public @Nullable Object fiber;

  /**
   * The fiber's operation, which its resumer holds for each turn. The thread takes no hold of its
   * own on it, because that would outlast the turn if the fiber suspended.
   */
  public @Nullable OperationState heldByResumer;

  /** The ends and cancellations that are under way on this thread, if any. */
  public @Nullable Cascade cascade;

  /** The newest interrupt that an abort has sent to a task on this thread. Any thread writes it. */
  public volatile @Nullable Interruption interruption;

  public Cell() {}

  /** Returns the calling thread's cell. */
  public static Cell current() {
    return Host.INSTANCE.cell();
  }

  /** Returns the frame that work handed off at this moment should run in. */
  public final @Nullable Frame capture() {
    return Frame.captured(frame);
  }

  /** Returns the current frame, open entries included, as a point to come back to. */
  public final @Nullable Frame checkpoint() {
    return Frame.frozen(frame);
  }

  /** Makes a frame current, and tells the listeners if that changes the scope. */
  public final void switchTo(@Nullable Frame next) {
    Frame left = frame;
    if (left != next) {
      if (Frame.mirrored) {
        Mirrors.move(this, next);
      } else {
        frame = next;
      }
      settleInterruption();
      if (ChangeListeners.any()) {
        ChangeListeners.announce(this, Frame.scopeOf(next), Frame.scopeOf(left));
      }
    }
  }

  public final void settleInterruption() {
    Interruption sent = interruption;
    if (sent != null) {
      sent.settle();
    }
  }
}
