package dev.ambit.web;

import static dev.ambit.web.RequestInput.once;

import dev.ambit.Operation;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A servlet request's {@link RequestInput}.
 *
 * <p>A container reuses its request for another client once the response is complete. So the head's
 * strings are taken at their first use or, for work that comes later, before the container could
 * next recycle the request; maps are made only for code that asks. After that the request is never
 * touched, and no code can see the next client's data. The body is {@link ServletForm}'s.
 */
final class ServletInput {
  final RequestInput view;
  final ServletForm form;

  private final Container container;

  /** Held only for calls that do not wait for the client. */
  private final ReentrantLock lock = new ReentrantLock();

  // Guarded by the lock. The request is null once both lists, of names and values, are taken.
  private @Nullable HttpServletRequest request;
  private List<String> headers = List.of();
  private List<String> cookies = List.of();
  private @Nullable RuntimeException headersFailure;
  private @Nullable RuntimeException cookiesFailure;

  private volatile @Nullable RuntimeException reported;

  ServletInput(Container container, HttpServletRequest request, Operation operation) {
    this.request = request;
    String query = request.getQueryString();
    String path = request.getRequestURI();
    this.container = container;
    form = new ServletForm(container, request, query, operation);
    String uri = query == null ? path : String.join("?", path, query);
    view = new RequestInput(request.getMethod(), uri, once(() -> parts(query)));
  }

  private RequestInput.Parts parts(@Nullable String query) {
    Supplier<Map<String, List<String>>> parameters = once(() -> Decoding.query(query));
    Supplier<Map<String, List<String>>> fields = reporting(form::fields);
    return new RequestInput.Parts(
        once(this::headers),
        parameters,
        fields,
        once(reporting(this::cookies)),
        reporting(form::files),
        once(() -> Multimaps.merge(parameters.get(), fields.get())));
  }

  /** Keeps what later work could ask for, and lets go of the request. Reads no body. */
  void detach() {
    keepHead();
    form.detach();
  }

  /** Runs the application's call for something that the container parses at its first use. */
  <T extends @Nullable Object> T parsingHead(Supplier<T> call) {
    lock.lock();
    try {
      return call.get();
    } finally {
      lock.unlock();
    }
  }

  void keepHead() {
    lock.lock();
    try {
      HttpServletRequest source = request;
      request = null;
      if (source != null) {
        takeHeaders(source);
        takeCookies(source);
      }
    } finally {
      lock.unlock();
    }
  }

  private void takeHeaders(HttpServletRequest source) {
    try {
      headers = container.headersOf(source);
    } catch (RuntimeException failure) {
      headersFailure = failure;
    }
  }

  private void takeCookies(HttpServletRequest source) {
    try {
      Cookie[] sent = source.getCookies();
      if (sent != null) {
        cookies = new ArrayList<>(2 * sent.length);
        for (Cookie cookie : sent) {
          cookies.add(cookie.getName());
          cookies.add(cookie.getValue() == null ? "" : cookie.getValue());
        }
      }
    } catch (RuntimeException failure) {
      cookiesFailure = failure;
    }
  }

  private Map<String, List<String>> headers() {
    keepHead();
    if (headersFailure != null) {
      throw headersFailure;
    }
    Map<String, List<String>> map = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; i < headers.size(); i += 2) {
      Multimaps.add(map, headers.get(i), headers.get(i + 1));
    }
    return Multimaps.freeze(map);
  }

  private Map<String, List<String>> cookies() {
    keepHead();
    if (cookiesFailure != null) {
      throw cookiesFailure;
    }
    Map<String, List<String>> map = new LinkedHashMap<>();
    for (int i = 0; i < cookies.size(); i += 2) {
      Multimaps.add(map, cookies.get(i), cookies.get(i + 1));
    }
    return Multimaps.freeze(map);
  }

  /** Notes what a part of the input throws at its caller, for {@link #answerIfRefused}. */
  private <T> Supplier<T> reporting(Supplier<T> source) {
    return () -> {
      try {
        return source.get();
      } catch (RuntimeException failure) {
        reported = failure;
        throw failure;
      }
    };
  }

  /**
   * Answers a dispatch that failed because {@link RequestInput} refused the input, however the
   * application wrapped the exception: throws the container's own, or sends the error. Returns
   * false in any other case.
   */
  boolean answerIfRefused(Throwable failure, HttpServletResponse response) throws IOException {
    for (Throwable cause : Refusal.causesOf(failure)) {
      if (cause instanceof Refusal refusal && !response.isCommitted()) {
        response.sendError(refusal.status);
        return true;
      }
      if (cause == reported && (cause == cookiesFailure || form.isRefusal(cause))) {
        throw (RuntimeException) cause;
      }
    }
    return false;
  }
}
