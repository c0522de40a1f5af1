package dev.ambit.coroutines;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Generator} that runs and closes the generators that it waits for.
 *
 * <p>Generators joined by {@code emitAll} form a chain. Each inner one links to the one that waits
 * for it, and the outermost links to the innermost, which is the only one that can run. So a step
 * goes straight there, and an inner generator's end is one move up the chain, made by a loop in the
 * outermost: neither time nor stack grows with the depth.
 */
abstract class GeneratorChain<T extends @Nullable Object> extends GeneratorSteps<T>
    implements AutoCloseable {
  /** Whether an outer generator is consuming this one. */
  boolean inner;

  /**
   * If inner, the generator that waits for this one; otherwise the innermost, unless it is this.
   */
  private @Nullable GeneratorChain<?> link;

  /** How many of the inner generators that wait for another have clean-up to run. */
  private int innerCleanUps;

  GeneratorChain(Object body, boolean returns) {
    super(body, returns);
  }

  final void checkFree() {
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

  /** Gives the body a signal, and returns whether that led to an element. */
  final boolean advance(byte signal, @Nullable Object value) {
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
    GeneratorChain<?> current = link == null ? this : link;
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
        listIf(hasCleanUp() || innerCleanUps > 0 || current.hasCleanUp());
        state = SUSPENDED;
        ready = true;
        return true;
      }
      if (signal == Activation.DELEGATE) {
        GeneratorChain<?> source = (GeneratorChain<?>) requireNonNull(current.take());
        innerCleanUps += cleanUpsOfInner(current) + source.handOverCleanUps();
        current = source.joinTo(current);
        signal = Activation.SEND;
        value = null;
      } else if (current != this) {
        current = current.leaveChain();
        innerCleanUps -= cleanUpsOfInner(current);
        value = signal == Activation.THROW ? forConsumer(value) : value;
      } else if (signal == Activation.THROW) {
        throw CoroutineException.unchecked(forConsumer(value));
      } else {
        return false;
      }
      link = current == this ? null : current;
    }
  }

  private int cleanUpsOfInner(GeneratorChain<?> waiting) {
    return waiting != this && waiting.hasCleanUp() ? 1 : 0;
  }

  /** Returns what this chain adds to the count of the one that it is about to join. */
  private int handOverCleanUps() {
    int count = innerCleanUps + (link != null && hasCleanUp() ? 1 : 0);
    innerCleanUps = 0;
    return count;
  }

  /** An operation may live for days, so it keeps only the generators that it has to close. */
  private void listIf(boolean needsClosing) {
    if (needsClosing) {
      closeAtEndWith(this);
    } else {
      withdraw();
    }
  }

  @Override
  public abstract void close();

  private static Throwable forConsumer(@Nullable Object failure) {
    if (failure instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return CoroutineException.wrapIfChecked((Throwable) requireNonNull(failure));
  }

  /** Makes this the inner generator of another, and returns the chain's new innermost. */
  private GeneratorChain<?> joinTo(GeneratorChain<?> outer) {
    GeneratorChain<?> innermost = link == null ? this : link;
    if (ready && innermost != this) {
      innermost.produced = take();
      innermost.ready = true;
    }
    inner = true;
    link = outer;
    return innermost;
  }

  /** Takes the innermost generator off its chain, and returns the one that waited for it. */
  private GeneratorChain<?> leaveChain() {
    GeneratorChain<?> outer = requireNonNull(link);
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
        listIf(hasCleanUp());
      }
      return answer;
    } finally {
      releaseAfterStep();
    }
  }

  /** Closes what this generator waits for, innermost first, and then itself. */
  final @Nullable Throwable closeChain(byte how) {
    Throwable failure = null;
    // Only an operation's end closes an inner generator. The rest of its chain may be running.
    if (!inner && link != null) {
      GeneratorChain<?> current = link;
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
}
