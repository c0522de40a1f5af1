package dev.ambit.coroutines;

import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * Carries a checked exception out of a generator, a fiber or an awaited stage, as its {@linkplain
 * #getCause() cause}. An {@link IOException} travels in an {@link UncheckedIOException} instead,
 * and unchecked exceptions and errors travel as they are.
 */
public final class CoroutineException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private CoroutineException(Throwable cause) {
    super(cause);
  }

  /** Returns a failure in the form in which it reaches a caller; throws it if it is an error. */
  static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return (RuntimeException) wrapIfChecked(failure);
  }

  static Throwable wrapIfChecked(Throwable failure) {
    if (failure instanceof RuntimeException || failure instanceof Error) {
      return failure;
    }
    return failure instanceof IOException io
        ? new UncheckedIOException(io)
        : new CoroutineException(failure);
  }

  /** Throws any failure unwrapped. */
  @SuppressWarnings("unchecked")
  static <X extends Throwable> RuntimeException throwAsIs(Throwable failure) throws X {
    throw (X) failure;
  }
}
