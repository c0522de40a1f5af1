package dev.ambit.coroutines;

import static java.util.Objects.requireNonNull;

import dev.ambit.engine.Host;
import dev.ambit.engine.InlineThread;
import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.operations.OperationState;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A fiber's side of the switch: its virtual thread, and what passes to and from it. The thread and
 * its resumer take turns, and the fields belong to the one whose turn it is.
 */
final class FiberThread implements Runnable {
  /** What the side that ends its turn passes on: at first the body's frame, at last its result. */
  @Nullable Object message = Cell.current().capture();

  /** Whether the message is to be thrown. */
  boolean throwing;

  /** The agent's {@code InlineThread} where it can vouch for one, else a {@link ParkingThread}. */
  private final Object thread;

  /** Null once it has ended. */
  private @Nullable Callable<?> body;

  private final Fiber<?> fiber;

  /** During a turn, the thread that waits for it, directly or through other fibers. */
  private @Nullable Thread driver;

  FiberThread(Fiber<?> fiber, Callable<?> body) {
    this.fiber = fiber;
    this.body = body;
    Object inline = Host.INSTANCE.newInlineThread(this);
    this.thread = inline == null ? new ParkingThread(this) : inline;
  }

  static @Nullable FiberThread current() {
    return Cell.current().fiber instanceof FiberThread own ? own : null;
  }

  static @Nullable Fiber<?> currentFiber() {
    FiberThread current = current();
    return current == null ? null : current.fiber;
  }

  /** Returns the calling thread or, in a fiber, the one that ultimately waits for it. */
  static @Nullable Thread currentDriver() {
    FiberThread current = current();
    return current == null ? Thread.currentThread() : current.driver;
  }

  boolean hasEnded() {
    return body == null;
  }

  /** Lets go of a body that will not run again. */
  void dropBody() {
    body = null;
  }

  /**
   * Gives the thread a turn, starting it if need be, and returns when the turn is over.
   *
   * @param again whether the caller has resumed some fiber before, and has entered no monitor since
   *     that it still holds; the switch may then skip protecting the caller's monitors
   */
  void resume(boolean again) {
    driver = currentDriver();
    if (thread instanceof ParkingThread parking) {
      parking.resume();
    } else {
      ((InlineThread) thread).resume(again);
    }
    driver = null;
  }

  /** Ends the turn, on the thread itself, and returns or throws what the next turn brings. */
  @Nullable Object suspend(@Nullable Object value) {
    message = value;
    if (thread instanceof ParkingThread parking) {
      parking.suspend();
    } else if (!((InlineThread) thread).suspend()) {
      throw pinned();
    }
    Object received = message;
    message = null;
    if (throwing) {
      throwing = false;
      throw CoroutineException.<RuntimeException>throwAsIs((Throwable) requireNonNull(received));
    }
    return received;
  }

  private static IllegalStateException pinned() {
    return new IllegalStateException(
        "Cannot suspend a fiber under a static initialiser or a native method, nor before Java 24"
            + " inside synchronized. Suspend outside it, or use a ReentrantLock.");
  }

  @Override
  public void run() {
    try {
      enterScope();
      message = requireNonNull(body).call();
    } catch (Throwable failure) {
      message = failure;
      throwing = true;
    }
    body = null;
    leaveScope();
  }

  private void enterScope() {
    Cell cell = Cell.current();
    cell.switchTo((Frame) message);
    message = null;
    cell.heldByResumer = (OperationState) fiber.operation();
    cell.fiber = this;
  }

  private static void leaveScope() {
    Cell cell = Cell.current();
    cell.fiber = null;
    cell.heldByResumer = null;
    cell.switchTo(null);
  }
}
