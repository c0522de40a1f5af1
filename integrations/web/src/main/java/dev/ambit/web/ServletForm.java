package dev.ambit.web;

import dev.ambit.Operation;
import dev.ambit.Scope.CallableOp;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a servlet request's form is read: when {@link RequestInput} or the application asks
 * for it, and never otherwise. Whoever has the container parse it, a {@link ParsedForm} is made at
 * once, so the end of the request has nothing to read or wait for.
 *
 * <p>Parsing can wait for the client, so there are two locks. Those who parse take turns at the
 * first. The second is held while this class uses the request, and keeps the container from
 * recycling it meanwhile. The application's own reads do not hold that one: they must not delay a
 * timeout that they did not delay without the filter.
 */
final class ServletForm {
  private final Container container;
  private final Operation operation;
  private final @Nullable String query;
  private final boolean multipart;

  /** Null for a request without a form, which needs none of the rest. */
  private final @Nullable Source source;

  /** Null until the form is parsed or refused, or the application takes the body. */
  private volatile @Nullable ParsedForm parsed;

  private volatile boolean bodyLost;

  private static final class Source {
    final ReentrantLock turn = new ReentrantLock();
    final ReentrantLock use = new ReentrantLock();

    /** Cleared only under the second lock. */
    volatile @Nullable Attachment attachment;
  }

  private record Attachment(HttpServletRequest request, BooleanSupplier stillOurs) {}

  interface PartsCall<T extends @Nullable Object> {
    T call() throws IOException, ServletException;
  }

  ServletForm(
      Container container,
      HttpServletRequest request,
      @Nullable String query,
      Operation operation) {
    this.container = container;
    this.operation = operation;
    this.query = query;
    // Not getContentType, which on Jetty throws for a charset that it does not know.
    String type = request.getHeader("Content-Type");
    multipart = isType(type, "multipart/form-data");
    boolean hasForm = multipart || isType(type, "application/x-www-form-urlencoded");
    source = hasForm ? new Source() : null;
    parsed = hasForm ? null : ParsedForm.EMPTY;
  }

  private static boolean isType(@Nullable String type, String mediaType) {
    return type != null && type.regionMatches(true, 0, mediaType, 0, mediaType.length());
  }

  /** Lets the form be read, until {@link #detach} or until the test fails. */
  void attach(HttpServletRequest request, BooleanSupplier stillOurs) {
    if (source != null) {
      bodyLost = false;
      source.attachment = new Attachment(request, stillOurs);
    }
  }

  /** Lets go of the request, after any read that {@link RequestInput} has begun. */
  void detach() {
    if (source != null) {
      source.use.lock();
      try {
        source.attachment = null;
      } finally {
        source.use.unlock();
      }
    }
  }

  /** As {@link #bodyIsLost}, after any read that {@link RequestInput} has begun. */
  void giveUpBody() {
    if (source != null) {
      source.use.lock();
      try {
        bodyIsLost();
      } finally {
        source.use.unlock();
      }
    }
  }

  /** Notes that the container may now discard an unread body, so that a parse could miss some. */
  void bodyIsLost() {
    bodyLost = true;
  }

  boolean isUndecided() {
    return parsed == null;
  }

  boolean isRefusal(Throwable thrown) {
    ParsedForm known = parsed;
    return known != null && known.refusal() == thrown;
  }

  /** Runs the application's call that opens the body for its own reading. */
  <T> T takingBody(CallableOp<T, IOException> call) throws IOException {
    if (source == null) {
      return call.call();
    }
    source.turn.lock();
    try {
      T body = call.call();
      // Undertow's own parser comes by here too, inside another turn.
      if (parsed == null && source.turn.getHoldCount() == 1) {
        parsed = ParsedForm.EMPTY;
      }
      return body;
    } finally {
      source.turn.unlock();
    }
  }

  /** Runs the application's call that makes the container parse the parameters. */
  <T extends @Nullable Object> T parsingParameters(Supplier<T> call) {
    if (source == null || parsed != null) {
      return call.get();
    }
    source.turn.lock();
    try {
      T result = call.get();
      if (parsed == null) {
        keep(source, false);
      }
      return result;
    } catch (RuntimeException failure) {
      refuse(failure);
      throw failure;
    } finally {
      source.turn.unlock();
    }
  }

  /** Runs the application's call for parts. It can succeed where an earlier dispatch's failed. */
  <T extends @Nullable Object> T parsingParts(PartsCall<T> call)
      throws IOException, ServletException {
    if (source == null || !multipart) {
      return call.call();
    }
    source.turn.lock();
    try {
      T result = call.call();
      ParsedForm known = parsed;
      if (known == null || known.lacksParts()) {
        keep(source, false);
      }
      return result;
    } catch (IOException | ServletException | RuntimeException failure) {
      refuse(failure);
      throw failure;
    } finally {
      source.turn.unlock();
    }
  }

  private void refuse(Exception failure) {
    if (parsed == null) {
      parsed = ParsedForm.refused(container.refusalFor(failure));
    }
  }

  /** Keeps the form or its refusal, if the request is this one's from start to finish. */
  private void keep(Source from, boolean parseFirst) {
    from.use.lock();
    try {
      Attachment attachment = from.attachment;
      if (attachment != null && isIntact(attachment)) {
        ParsedForm form = copy(attachment.request, parseFirst);
        if (isIntact(attachment)) {
          parsed = form;
        }
      }
    } finally {
      from.use.unlock();
    }
  }

  private boolean isIntact(Attachment attachment) {
    return !bodyLost && attachment.stillOurs.getAsBoolean();
  }

  private ParsedForm copy(HttpServletRequest request, boolean parseFirst) {
    try {
      if (parseFirst) {
        // Even for parts: only here does a container throw what it turns into a 4xx.
        Object unused = request.getParameterNames();
      }
      container.requireAllParameters(request);
      return multipart
          ? ParsedForm.ofParts(container, request, operation)
          : ParsedForm.ofParameters(container, request, query);
    } catch (Refusal refusal) {
      return ParsedForm.refused(refusal);
    } catch (RuntimeException failure) {
      return ParsedForm.refused(container.refusalFor(failure));
    }
  }

  Map<String, List<String>> fields() {
    return require().fields();
  }

  Map<String, List<Upload>> files() {
    return multipart ? require().files() : Map.of();
  }

  private ParsedForm require() {
    if (parsed == null && source != null) {
      source.turn.lock();
      try {
        if (parsed == null) {
          keep(source, true);
        }
      } finally {
        source.turn.unlock();
      }
    }
    ParsedForm known = parsed;
    if (known == null) {
      throw new IllegalStateException(
          "The form of "
              + operation
              + " is gone, because nobody asked for it before the response. Call"
              + " RequestInput.getCurrent().form() in the request, before handing work off.");
    }
    return known;
  }
}
