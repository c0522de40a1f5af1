package dev.ambit.coroutines;

import static java.util.Objects.requireNonNull;

import dev.ambit.Scope;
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
 * throws {@code IllegalStateException}, so that a cut sequence never passes for a whole one. The
 * operation keeps a generator only while it is suspended where closing would run some code: inside
 * a {@code try} that has a {@code finally} block or resources, or that catches {@code Error}.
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
public final class Generator<T extends @Nullable Object> extends GeneratorChain<T>
    implements Iterator<T>, Iterable<T>, AutoCloseable {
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

  private Generator(Object body, boolean returns) {
    super(body, returns);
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
}
