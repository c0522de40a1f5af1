package dev.ambit.coroutines;

import static java.util.Objects.requireNonNull;

import dev.ambit.Scope;
import dev.ambit.engine.Cell;
import dev.ambit.engine.Frame;
import dev.ambit.engine.Host;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A lazy sequence, written as straight-line code, that runs in the scope that created it.
 *
 * <pre>{@code
 * Generator<String> rows = Generator.of(out -> {
 *   try (ResultSet result = query()) {
 *     while (result.next()) out.emit(result.getString(1));
 *   }
 * });
 * }</pre>
 *
 * <p>The body runs on its consumer's thread, one step for each element. It has no stack of its own:
 * Ambit's agent, which is required, rewrites it into a state machine when its class is loaded. See
 * {@link Emitter} for what a body may not do. A step allocates nothing.
 *
 * <h2>Scope</h2>
 *
 * The body starts with its creator's scope and task values, and keeps its own from step to step,
 * open {@link Scope#enter() entries} included. The consumer stays in its own. A generator holds its
 * operation only during a step, and is closed at the operation's end; asking it for more after that
 * throws {@code IllegalStateException}, so that a cut sequence never passes for a whole one.
 *
 * <h2>Failures</h2>
 *
 * What the body throws finishes the generator, and is thrown by the method that ran the step: as it
 * is if unchecked, and otherwise as {@link CoroutineException} describes. An {@code
 * InterruptedException} also sets the consumer's interrupt status again.
 *
 * <h2>Threads</h2>
 *
 * Like any iterator, a generator may pass from thread to thread, but is for one at a time. Using it
 * from its own body, or while it is the source of an {@code emitAll}, throws {@code
 * IllegalStateException}.
 *
 * @param <T> the type of the elements, which may be null
 */
@SuppressWarnings("IterableAndIterator")
public final class Generator<T extends @Nullable Object> extends Coroutine
    implements Iterator<T>, Iterable<T>, AutoCloseable {
  /*
   * Generators joined by emitAll form a chain. Each inner one links to the one that waits for it,
   * and the outermost links to the innermost, which is the only one that can run. So a step goes
   * straight there, and an inner generator's end is one move up the chain, made by a loop in the
   * outermost: neither time nor stack grows with the depth.
   *
   * The fields are few and narrow because a program may have millions of these.
   */

  /** Code that produces a generator's elements. */
  @FunctionalInterface
  public interface Body<T extends @Nullable Object> {
    /** Emits the elements. Call it only through {@link Generator#of}, or from another body. */
    void run(Emitter<T> out) throws Exception;
  }

  /** Code that produces a generator's elements and then a result. */
  @FunctionalInterface
  public interface ReturningBody<T extends @Nullable Object> {
    /** Emits the elements, and returns the value for {@link Generator#getReturn()}. */
    @Nullable Object call(Emitter<T> out) throws Exception;
  }

  private static final String KIND = "generator";

  private static final byte NEW = 0;
  private static final byte SUSPENDED = 1;
  private static final byte RUNNING = 2;
  private static final byte RETURNED = 3;

  /** Finished by a failure or by its consumer. */
  private static final byte STOPPED = 4;

  /** Finished by the end of its operation. */
  private static final byte CUT = 5;

  private final Activation<T> activation = new Activation<>();
  private final boolean returns;
  private byte state = NEW;

  /**
   * The element that has not been taken, or the result. The consumer reads it without a hold on the
   * operation, so the operation's end touches neither this nor {@link #ready}.
   */
  private @Nullable Object produced;

  private boolean ready;

  /** Whether an outer generator is consuming this one. */
  private boolean inner;

  /**
   * Whether a thread has taken on closing this after its operation's end. Guarded by activation.
   */
  private boolean claimed;

  /** A {@link Body} or a {@link ReturningBody}; null once finished. */
  private @Nullable Object body;

  /** The {@code Frame} that the next step begins in. */
  private @Nullable Object frame = Cell.current().capture();

  /**
   * If inner, the generator that waits for this one; otherwise the innermost, unless it is this.
   */
  private @Nullable Generator<?> link;

  private Generator(Object body, boolean returns) {
    Host.requireAgent("Generator");
    this.body = requireNonNull(body, "body");
    this.returns = returns;
    checkRewritten();
    closeAtEndWith(this);
  }

  /**
   * Creates a generator in the current scope. None of the body runs until an element is asked for.
   *
   * @throws IllegalStateException if the agent is not active
   * @throws IllegalArgumentException if the body breaks a rule of {@link Emitter}; the message
   *     names the line. A method of another class that the body calls is checked when it is called.
   */
  public static <T extends @Nullable Object> Generator<T> of(Body<T> body) {
    return new Generator<>(body, false);
  }

  /** As {@link #of}, for a body that has a {@linkplain #getReturn() return value}. */
  public static <T extends @Nullable Object> Generator<T> returning(ReturningBody<T> body) {
    return new Generator<>(body, true);
  }

  static Generator<?> over(Iterable<?> source) {
    if (source instanceof Generator<?> generator) {
      generator.checkFree();
      return generator;
    }
    return Generator.<@Nullable Object>of(
        out -> {
          for (Object element : source) {
            out.emit(element);
          }
        });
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

  /** Returns the scope that this generator was created in. */
  public Scope getScope() {
    return scope();
  }

  /** Runs the body up to its next element, unless one is waiting, and returns whether there is. */
  @Override
  public boolean hasNext() {
    return (ready && !inner) || advance(Activation.SEND, null);
  }

  /**
   * Returns the next element.
   *
   * @throws NoSuchElementException if the generator has finished
   */
  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException("The generator has finished");
    }
    return take();
  }

  /**
   * Makes the {@code emit} of the element taken last return a value, and takes the next element. A
   * generator that has not started first runs to its first {@code emit}, whose element is skipped.
   *
   * @return the next element, or null if the generator has finished
   * @throws IllegalStateException if {@link #hasNext} has found an element that was not taken
   */
  public @Nullable T send(@Nullable Object value) {
    prepareReply();
    return advance(Activation.SEND, value) ? take() : null;
  }

  /**
   * As {@link #send}, but makes the {@code emit} throw. If the body does not catch the exception,
   * or has already finished, it comes back to the caller.
   */
  public @Nullable T throwInto(Throwable failure) {
    requireNonNull(failure, "failure");
    prepareReply();
    if (isOver()) {
      throw CoroutineException.unchecked(failure);
    }
    return advance(Activation.THROW, failure) ? take() : null;
  }

  private void prepareReply() {
    checkFree();
    if (ready) {
      throw new IllegalStateException(
          "hasNext() has found an element that a reply would skip. Take it with next() first.");
    }
    if (state == NEW && hasNext()) {
      take();
    }
  }

  /**
   * Returns what the body returned: null, unless it was given to {@link #returning}. A generator
   * that has not started first runs to its first element, which {@link #next} still returns.
   *
   * @throws IllegalStateException if the body has not returned
   */
  public @Nullable Object getReturn() {
    if (state == NEW) {
      advance(Activation.SEND, null);
    }
    if (state != RETURNED) {
      throw new IllegalStateException(
          state > RETURNED
              ? "The generator has no return value: it failed or was closed."
              : "The generator has not returned yet. Consume it until hasNext() is false.");
    }
    return produced;
  }

  /** Returns this generator, for a for-each loop. Leaving the loop early does not close it. */
  @Override
  public Iterator<T> iterator() {
    return this;
  }

  @Override
  public Spliterator<T> spliterator() {
    return Spliterators.spliteratorUnknownSize(this, Spliterator.ORDERED);
  }

  /** Returns a lazy stream of the remaining elements. Closing it closes this generator. */
  public Stream<T> stream() {
    return StreamSupport.stream(spliterator(), false).onClose(this::close);
  }

  /**
   * Finishes the generator. If it is suspended, its {@code emit} throws an {@code Error} that runs
   * the body's {@code finally} blocks and closes its resources, in the generator's scope; their
   * failure is thrown here. Does nothing if the generator has finished. A generator that is merely
   * dropped, outside any operation, runs no more code.
   *
   * @throws IllegalStateException if the body emits while it is being closed
   */
  @Override
  public void close() {
    Throwable failure = null;
    if (holdForStep()) {
      try {
        checkFree();
        if (ready) {
          take();
        }
        failure = closeChain(STOPPED);
      } finally {
        releaseAfterStep();
      }
    } else if (claim() && state != RUNNING) {
      // One that is running now is on a suspended fiber's stack, and is unwound with that.
      failure = closeChain(CUT);
    }
    if (failure != null) {
      throw CoroutineException.unchecked(failure);
    }
  }

  private boolean holdForStep() {
    return isHeldByResumer() ? state != CUT : hold();
  }

  private void releaseAfterStep() {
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

  private boolean claim() {
    synchronized (activation) {
      boolean first = !claimed;
      claimed = true;
      return first;
    }
  }

  private void checkFree() {
    if (inner) {
      throw new IllegalStateException(
          "The generator is being consumed by another one's emitAll. Use the outer generator.");
    }
    if (state == RUNNING) {
      throw new IllegalStateException(
          "The generator is already running. It cannot be used from its own body, or by two"
              + " threads at once.");
    }
  }

  /** Whether the consumer has had all that there is to have. */
  private boolean isOver() {
    return state == RETURNED || state == STOPPED;
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // The body emitted it as a T.
  private T take() {
    T element = (T) produced;
    produced = null;
    ready = false;
    return element;
  }

  /** Gives the body a signal, and returns whether that led to an element. */
  private boolean advance(byte signal, @Nullable Object value) {
    if (isOver()) {
      return false;
    }
    if (!holdForStep()) {
      throw closedByEnd(KIND);
    }
    try {
      checkFree();
      return runChain(signal, value);
    } finally {
      releaseAfterStep();
    }
  }

  /** Runs this generator, or the ones that it waits for, until there is an element or an end. */
  private boolean runChain(byte signal, @Nullable Object value) {
    Generator<?> current = link == null ? this : link;
    state = RUNNING;
    while (true) {
      try {
        signal = current == this ? step(signal, value) : current.stepInner(signal, value);
        value = current.produced;
      } catch (Throwable failure) {
        signal = Activation.THROW;
        value = failure;
      }
      if (signal == Activation.EMIT) {
        if (current != this) {
          produced = current.take();
        }
        state = SUSPENDED;
        ready = true;
        return true;
      }
      if (signal == Activation.DELEGATE) {
        current = ((Generator<?>) requireNonNull(current.take())).joinTo(current);
        signal = Activation.SEND;
        value = null;
      } else if (current != this) {
        current = current.leaveChain();
        value = signal == Activation.THROW ? forConsumer(value) : value;
      } else if (signal == Activation.THROW) {
        throw CoroutineException.unchecked(forConsumer(value));
      } else {
        return false;
      }
      link = current == this ? null : current;
    }
  }

  private static Throwable forConsumer(@Nullable Object failure) {
    if (failure instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return CoroutineException.wrapIfChecked((Throwable) requireNonNull(failure));
  }

  /** Makes this the inner generator of another, and returns the chain's new innermost. */
  private Generator<?> joinTo(Generator<?> outer) {
    Generator<?> innermost = link == null ? this : link;
    if (ready && innermost != this) {
      innermost.produced = take();
      innermost.ready = true;
    }
    inner = true;
    link = outer;
    return innermost;
  }

  /** Takes the innermost generator off its chain, and returns the one that waited for it. */
  private Generator<?> leaveChain() {
    Generator<?> outer = requireNonNull(link);
    inner = false;
    link = null;
    return outer;
  }

  /** As {@link #step}, for an inner generator, which may be in any state and operation. */
  private byte stepInner(byte signal, @Nullable Object value) throws Exception {
    if (ready) {
      return Activation.EMIT;
    }
    if (isOver()) {
      return Activation.SEND;
    }
    if (!holdForStep()) {
      throw closedByEnd(KIND);
    }
    try {
      state = RUNNING;
      byte answer = step(signal, value);
      if (answer != Activation.SEND) {
        state = SUSPENDED;
      }
      return answer;
    } finally {
      releaseAfterStep();
    }
  }

  /** Runs this body once, and returns its signal, which is {@code SEND} if it has returned. */
  private byte step(byte signal, @Nullable Object value) throws Exception {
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

  /** Closes what this generator waits for, innermost first, and then itself. */
  private @Nullable Throwable closeChain(byte how) {
    Throwable failure = null;
    // Only an operation's end closes an inner generator. The rest of its chain may be running.
    if (!inner && link != null) {
      Generator<?> current = link;
      link = null;
      state = RUNNING;
      for (; current != this; current = current.leaveChain()) {
        if (current.holdForStep()) {
          try {
            failure = CloseSignal.combine(failure, current.closeBody(how));
          } finally {
            current.releaseAfterStep();
          }
        } else if (current.operation() == operation() && current.claim()) {
          failure = CloseSignal.combine(failure, current.closeBody(how));
        }
      }
    }
    return CloseSignal.combine(failure, closeBody(how));
  }

  private @Nullable Throwable closeBody(byte how) {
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
