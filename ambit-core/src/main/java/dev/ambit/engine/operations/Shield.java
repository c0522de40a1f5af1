package dev.ambit.engine.operations;

import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.variables.Box;
import dev.ambit.engine.variables.BoxTree;
import dev.ambit.engine.variables.Key;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of code that its operation's cancellation leaves alone.
 *
 * <p>The mark is a task value, so it follows all that the code hands off. It names the operation,
 * because one that is started inside the shield inherits it and must still be able to abort itself.
 */
public final class Shield {
  private static final Key MARK = new Key(Shield.class);

  /** Set before the first mark exists; a thread can meet one only after the write that made it. */
  private static boolean anyRaised;

  private final Extras extras;
  private final Thread thread = Thread.currentThread();
  private final @Nullable Box outerMark;
  private @Nullable Shield outer;

  /** Whether the thread must be interrupted when it leaves. Guarded by the extras' lock. */
  boolean owesInterrupt;

  private Shield(Extras extras, @Nullable Box outerMark) {
    this.extras = extras;
    this.outerMark = outerMark;
  }

  /** Returns whether code in a frame is shielded from the frame's operation. */
  public static boolean covers(@Nullable Frame frame) {
    Box mark = anyRaised ? BoxTree.find(Frame.valuesOf(frame), MARK) : null;
    OperationState operation = mark == null ? null : Frame.scopeOf(frame).operation();
    return mark != null
        && operation != null
        && mark.constant() instanceof Long id
        && id == operation.extras().id;
  }

  /** Shields the calling code, and returns what {@link #lower} needs. */
  public static @Nullable Object raise() {
    Cell cell = Cell.current();
    OperationState operation = Frame.scopeOf(cell.frame).operation();
    if (operation == null || covers(cell.frame)) {
      return null;
    }
    Extras extras = operation.extras();
    Shield shield = new Shield(extras, BoxTree.find(Frame.valuesOf(cell.frame), MARK));
    anyRaised = true;
    mark(cell, new Box(MARK, extras.id));
    synchronized (extras) {
      shield.outer = extras.setShield(shield.thread, shield);
      shield.owesInterrupt = operation.isCancelled() && Thread.interrupted();
    }
    return shield;
  }

  /** Undoes a {@link #raise}. */
  public static void lower(@Nullable Object raised) {
    if (raised instanceof Shield shield) {
      mark(Cell.current(), shield.outerMark);
      synchronized (shield.extras) {
        shield.extras.setShield(shield.thread, shield.outer);
        if (shield.owesInterrupt) {
          shield.extras.interrupt(shield.thread);
        }
      }
    }
  }

  /** Returns an action that runs the given one shielded. */
  public static Runnable around(Runnable action) {
    return () -> {
      Object raised = raise();
      try {
        action.run();
      } finally {
        lower(raised);
      }
    };
  }

  /** Returns what interrupts the calling thread, as soon as it is in no shield of its operation. */
  public static Runnable interrupterOfThisThread() {
    Thread thread = Thread.currentThread();
    OperationState operation = ScopeState.current().operation();
    return operation == null ? thread::interrupt : () -> operation.extras().interrupt(thread);
  }

  private static void mark(Cell cell, @Nullable Box mark) {
    Frame frame = cell.frame;
    cell.frame = Frame.withValues(frame, BoxTree.with(Frame.valuesOf(frame), MARK, mark));
    Interruption.fence(cell);
  }
}
