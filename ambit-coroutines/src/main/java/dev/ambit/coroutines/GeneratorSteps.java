package dev.ambit.coroutines;

import static java.util.Objects.requireNonNull;

import dev.ambit.coroutines.Generator.Body;
import dev.ambit.coroutines.Generator.ReturningBody;
import dev.ambit.engine.Host;
import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Generator} that runs its own body, one step at a time and in its own frame.
 *
 * <p>A program may have millions of generators. So the parts are superclasses of one object, and
 * their fields are few and narrow. Only the thread that is advancing or closing it touches them.
 */
abstract class GeneratorSteps<T extends @Nullable Object> extends Coroutine {
  static final String KIND = "generator";

  static final byte NEW = 0;
  static final byte SUSPENDED = 1;
  static final byte RUNNING = 2;
  static final byte RETURNED = 3;

  /** Finished by a failure or by its consumer. */
  static final byte STOPPED = 4;

  /** Finished by the end of its operation. */
  static final byte CUT = 5;

  private final Activation<T> activation = new Activation<>();
  private final boolean returns;
  byte state = NEW;

  /**
   * The element that has not been taken, or the result. The consumer reads it without a hold on the
   * operation, so the operation's end touches neither this nor {@link #ready}.
   */
  @Nullable Object produced;

  boolean ready;

  /**
   * Whether a thread has taken on closing this after its operation's end. Guarded by activation.
   */
  private boolean claimed;

  /** A {@link Body} or a {@link ReturningBody}; null once finished. */
  private @Nullable Object body;

  /** The {@code Frame} that the next step begins in. */
  private @Nullable Object frame = Cell.current().capture();

  GeneratorSteps(Object body, boolean returns) {
    Host.requireAgent("Generator");
    this.body = requireNonNull(body, "body");
    this.returns = returns;
    checkRewritten();
  }

  private void checkRewritten() {
    activation.beginProbe();
    try {
      callBody();
    } catch (IllegalArgumentException refusal) {
      throw refusal;
    } catch (Exception e) {
      throw Activation.notRewritten(e);
    }
    if (!activation.probeWasAnswered()) {
      throw Activation.notRewritten(null);
    }
  }

  final boolean holdForStep() {
    return isHeldByResumer() ? state != CUT : hold();
  }

  final void releaseAfterStep() {
    if (!isHeldByResumer()) {
      release();
    }
  }

  /**
   * Whether this runs in a fiber of its own operation, which may suspend in the middle of a step.
   */
  private boolean isHeldByResumer() {
    Object operation = operation();
    return operation != null && operation == Cell.current().heldByResumer;
  }

  final boolean claim() {
    synchronized (activation) {
      boolean first = !claimed;
      claimed = true;
      return first;
    }
  }

  /** Whether closing the body where it is suspended would run some of its code. */
  final boolean hasCleanUp() {
    return activation.guarded;
  }

  /** Whether the consumer has had all that there is to have. */
  final boolean isOver() {
    return state == RETURNED || state == STOPPED;
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // The body emitted it as a T.
  final T take() {
    T element = (T) produced;
    produced = null;
    ready = false;
    return element;
  }

  /** Runs this body once, and returns its signal, which is {@code SEND} if it has returned. */
  final byte step(byte signal, @Nullable Object value) throws Exception {
    Object result;
    try {
      result = runInFrame(signal, value);
    } catch (Throwable failure) {
      finish(STOPPED);
      throw failure;
    }
    if (activation.signal == Activation.SEND) {
      produced = result;
      finish(RETURNED);
    } else {
      produced = activation.value;
      activation.value = null;
    }
    return activation.signal;
  }

  private @Nullable Object runInFrame(byte signal, @Nullable Object value) throws Exception {
    Cell cell = Cell.current();
    Frame outer = cell.frame;
    activation.post(signal, value);
    try {
      cell.switchTo((Frame) frame);
      Object result = callBody();
      if (frame != cell.frame) {
        frame = cell.frame;
      }
      return result;
    } finally {
      cell.switchTo(outer);
    }
  }

  @SuppressWarnings("unchecked")
  private @Nullable Object callBody() throws Exception {
    Object code = requireNonNull(body);
    if (returns) {
      return ((ReturningBody<T>) code).call(activation);
    }
    ((Body<T>) code).run(activation);
    return null;
  }

  private void finish(byte how) {
    state = how;
    body = null;
    frame = null;
    activation.clear();
    withdraw();
  }

  final @Nullable Throwable closeBody(byte how) {
    if (body == null) {
      return null;
    }
    Throwable failure = null;
    if (state != NEW) {
      state = RUNNING;
      failure = CloseSignal.unwind(KIND, this::suspendsDespite);
    }
    finish(how);
    return failure;
  }

  private boolean suspendsDespite(CloseSignal signal) throws Exception {
    runInFrame(Activation.THROW, signal);
    return activation.signal != Activation.SEND;
  }
}
