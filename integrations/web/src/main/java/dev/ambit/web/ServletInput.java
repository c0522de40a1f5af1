package dev.ambit.web;

import dev.ambit.Operation;
import dev.ambit.Scope.CallableOp;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a servlet request's input is copied.
 *
 * <p>A container's request is not thread-safe, parses on first use, and is reused for another
 * client once the response is complete. So each section of the input is copied at its first use,
 * under a lock that the application's own parsing takes too, and only while the request is
 * attached. Detaching takes the same lock, and first copies what later work could ask for: all that
 * is cheap, and an unread form only if something still holds the operation. After that the request
 * is never touched, so no code can see the next client's data.
 */
final class ServletInput {
  private final ReentrantLock lock = new ReentrantLock();
  private final Operation operation;
  private final boolean hasForm;
  private final RequestInput view;

  private final Section<String> query = new Section<>(RequestParsing::query);
  private final Section<String> cookies = new Section<>(RequestParsing::cookies);
  private final Section<String> form = new Section<>(this::readForm);
  private final Section<Upload> files = new Section<>(this::readFiles);

  /** Whether the container has parsed the parameters, so that asking again reads nothing. */
  private volatile boolean parsed;

  // Guarded by the lock.
  private @Nullable HttpServletRequest request;
  private boolean bodyTaken;
  private @Nullable List<Part> partsToDelete;

  ServletInput(HttpServletRequest request, Operation operation) {
    this.operation = operation;
    hasForm = RequestParsing.hasForm(request);
    Supplier<Map<String, List<String>>> formOrNothing = hasForm ? form : Map::of;
    view =
        new RequestInput(
            request.getMethod(),
            RequestParsing.uri(request),
            once(RequestParsing.headers(request)),
            query,
            formOrNothing,
            cookies,
            RequestParsing.isMultipart(request) ? files : Map::of,
            once(() -> Multimaps.merge(query.get(), formOrNothing.get())));
  }

  RequestInput view() {
    return view;
  }

  void attach(HttpServletRequest original) {
    exclusively(() -> request = original);
  }

  /** Copies the form for the work that holds the operation. Call it once the body is unwanted. */
  void keepBodyIfHeld() {
    if (hasForm && operation.isHeld()) {
      form.load();
      files.load();
    }
  }

  /** Copies what is cheap to copy and lets go of the request, which it returns if it had it. */
  @Nullable HttpServletRequest detach() {
    lock.lock();
    try {
      HttpServletRequest attached = request;
      query.load();
      cookies.load();
      if (hasForm && (parsed || bodyTaken)) {
        form.load();
        keepBodyIfHeld();
      }
      request = null;
      deleteParts();
      return attached;
    } finally {
      lock.unlock();
    }
  }

  void deleteWhenDetached(Part part) throws IOException {
    lock.lock();
    try {
      if (request == null) {
        part.delete();
        return;
      }
      if (partsToDelete == null) {
        partsToDelete = new ArrayList<>();
      }
      partsToDelete.add(part);
    } finally {
      lock.unlock();
    }
  }

  private void deleteParts() {
    List<Part> parts = partsToDelete;
    partsToDelete = null;
    for (Part part : parts == null ? List.<Part>of() : parts) {
      try {
        part.delete();
      } catch (IOException | RuntimeException failure) {
        System.getLogger("dev.ambit")
            .log(System.Logger.Level.WARNING, "Could not delete an uploaded part", failure);
      }
    }
  }

  <T extends @Nullable Object, X extends Throwable> T exclusively(CallableOp<T, X> call) throws X {
    lock.lock();
    try {
      return call.call();
    } finally {
      lock.unlock();
    }
  }

  /** Runs a call that makes the container parse the parameters. */
  <T> T parsingBody(Supplier<T> call) {
    return exclusively(
        () -> {
          beforeParsing();
          T result = call.get();
          parsed = true;
          return result;
        });
  }

  /** Runs the application's call for the parts. */
  Collection<Part> parts(HttpServletRequest source) throws IOException, ServletException {
    lock.lock();
    try {
      beforeParsing();
      Collection<Part> parts = source.getParts();
      parsed = true;
      return parts;
    } finally {
      lock.unlock();
    }
  }

  private void beforeParsing() {
    if (hasForm && !parsed && request != null) {
      RequestParsing.defaultToUtf8(request);
    }
  }

  /** Runs the application's call that opens the body for its own reading. */
  <T> T takingBody(CallableOp<T, IOException> call) throws IOException {
    return exclusively(
        () -> {
          bodyTaken |= !parsed;
          return call.call();
        });
  }

  boolean isParsed() {
    return parsed;
  }

  private Map<String, List<String>> readForm(HttpServletRequest source) {
    return bodyTaken ? Map.of() : parsingBody(() -> RequestParsing.form(source));
  }

  private Map<String, List<Upload>> readFiles(HttpServletRequest source) {
    if (bodyTaken || !RequestParsing.isMultipart(source)) {
      return Map.of();
    }
    // The form comes first: only there does a container throw what it turns into a 4xx.
    Map<String, List<String>> unused = form.get();
    return RequestParsing.files(source, operation);
  }

  /**
   * Answers a dispatch that failed because the input was refused, however the application wrapped
   * the exception: throws the container's own, or sends the error. Returns false in any other case.
   */
  boolean answerIfRefused(Throwable failure, HttpServletResponse response) throws IOException {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable cause = failure; cause != null && seen.add(cause); cause = cause.getCause()) {
      if (cause instanceof RequestParsing.Refusal refusal && !response.isCommitted()) {
        response.sendError(refusal.status);
        return true;
      }
      if (query.threw(cause) || form.threw(cause) || cookies.threw(cause)) {
        throw (RuntimeException) cause;
      }
    }
    return false;
  }

  /** Remembers a result that does not need the request. Racing threads make equal ones. */
  private static <T> Supplier<T> once(Supplier<T> source) {
    return new Supplier<>() {
      private volatile @Nullable T result;

      @Override
      public T get() {
        T known = result;
        if (known == null) {
          known = source.get();
          result = known;
        }
        return known;
      }
    };
  }

  /** A part of the input that is read from the request once, with its failure if it has one. */
  private final class Section<T> implements Supplier<Map<String, List<T>>> {
    private final Function<HttpServletRequest, Map<String, List<T>>> reader;

    // Written under the lock.
    private volatile @Nullable Map<String, List<T>> values;
    private volatile @Nullable RuntimeException failure;

    Section(Function<HttpServletRequest, Map<String, List<T>>> reader) {
      this.reader = reader;
    }

    void load() {
      lock.lock();
      try {
        if (request != null && values == null && failure == null) {
          values = reader.apply(request);
        }
      } catch (RuntimeException e) {
        failure = e;
      } finally {
        lock.unlock();
      }
    }

    boolean threw(Throwable thrown) {
      return thrown.equals(failure);
    }

    @Override
    public Map<String, List<T>> get() {
      if (values == null) {
        load();
      }
      Map<String, List<T>> loaded = values;
      if (loaded != null) {
        return loaded;
      }
      RuntimeException refused = failure;
      if (refused != null) {
        throw refused;
      }
      throw new IllegalStateException(
          "The body of "
              + operation
              + " was not kept, because nothing held the operation when its response completed."
              + " Call Operation.holdUntil(stage) for work that outlives the response.");
    }
  }
}
