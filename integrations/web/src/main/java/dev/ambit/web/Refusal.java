package dev.ambit.web;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Bad input for which the container has no exception that it would answer with a 4xx. */
final class Refusal extends IllegalStateException {
  private static final long serialVersionUID = 1;

  final int status;

  Refusal(String reason, boolean tooLarge, @Nullable Throwable cause) {
    super("The request's parameters were refused: " + reason, cause);
    status = tooLarge ? 413 : 400;
  }

  static Refusal malformed(Exception cause) {
    return new Refusal(cause.toString(), false, cause);
  }

  /** Returns a failure and its causes, each once. */
  static List<Throwable> causesOf(Throwable failure) {
    List<Throwable> causes = new ArrayList<>();
    for (Throwable next = failure; next != null && !causes.contains(next); next = next.getCause()) {
      causes.add(next);
    }
    return causes;
  }
}
