package dev.ambit.web;

import static dev.ambit.web.RandomRequest.pick;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ReadListener;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/**
 * One dispatch of an application that knows nothing of Ambit. The trial's seed decides what it
 * does, and it notes all that it sees.
 */
final class RandomHandler {
  private static final int MOST_DISPATCHES = 4;

  private static final int SOON_MILLIS = 100;

  private final Trial trial;
  private final Executor pool;
  private final Path directory;
  private final SplittableRandom random;
  private final boolean mayDispatch;
  private HttpServletRequest request;
  private HttpServletResponse response;

  RandomHandler(
      Trial trial,
      Executor pool,
      Path directory,
      HttpServletRequest request,
      HttpServletResponse response) {
    this.trial = trial;
    this.pool = pool;
    this.directory = directory;
    this.request = request;
    this.response = response;
    int number = trial.dispatches.incrementAndGet();
    random = new SplittableRandom(trial.request.seed * 1_000_003 + number);
    mayDispatch = number < MOST_DISPATCHES;
  }

  private void note(Object step) {
    trial.steps.add(String.valueOf(step));
  }

  private String choose(String... choices) {
    String choice = pick(random, choices);
    note(choice);
    return choice;
  }

  private boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  void handle() throws Exception {
    DispatcherType type = request.getDispatcherType();
    trial.checkScope(type + " dispatch");
    trial.client.applicationBegins();
    note(type + " " + describeRequest());
    request.setAttribute("mine", type.name());
    if (oneIn(8)) {
      request = new HttpServletRequestWrapper(request);
      response = new HttpServletResponseWrapper(response);
      note("wraps");
    }
    if (oneIn(6)) {
      trial.startBackgroundTask(pool);
    }
    if (oneIn(4)) {
      trial.leaveLateWork(!oneIn(4));
    }
    if (type == DispatcherType.ERROR) {
      note(request.getAttribute(RequestDispatcher.ERROR_EXCEPTION_TYPE));
      readSometimes(4);
      respond("text", "text", "text", "bytes", "nothing", "throws");
      return;
    }
    readSometimes(2);
    if (type == DispatcherType.INCLUDE) {
      respond("text", "text", "nothing", "throws");
    } else if (mayDispatch && oneIn(4)) {
      dispatch();
    } else if (oneIn(2)) {
      startAsync();
    } else {
      respond(
          "text",
          "text",
          "bytes",
          "nothing",
          "401",
          "418",
          "403",
          "redirects",
          "throws",
          "throws checked",
          "throws late");
    }
  }

  private String describeRequest() {
    List<String> attributes = Collections.list(request.getAttributeNames());
    int cookies = Collections.list(request.getHeaders("Cookie")).size();
    attributes.removeIf(name -> name.matches("(jakarta|org|io)\\..*"));
    return request.getRequestURI() + " " + request.getQueryString() + " " + attributes + cookies;
  }

  private void readSometimes(int odds) throws Exception {
    if (!oneIn(odds)) {
      return;
    }
    boolean catches = !oneIn(3);
    try {
      if (oneIn(6)) {
        request.setCharacterEncoding(choose("UTF-8", "ISO-8859-1"));
      }
      Object result = read();
      // Undertow pads a body that was cut short with whatever its buffer held.
      boolean cutShort = trial.request.delivery == RandomRequest.Delivery.CUT_SHORT;
      note(trial.readFailed || cutShort ? "read something" : result);
      note(request.getCharacterEncoding());
    } catch (IOException | ServletException | RuntimeException failure) {
      note(failure.getClass());
      trial.readFailed = true;
      if (!catches) {
        throw random.nextBoolean() ? failure : new ServletException("wrapped", failure);
      }
    }
  }

  private Object read() throws Exception {
    String how =
        choose(
            "parameter",
            "query parameter",
            "map",
            "parts",
            "moves part",
            "stream",
            "reader",
            "type");
    if (how.equals("type")) {
      return request.getContentType() + " " + request.getCookies().length;
    }
    boolean first = !trial.bodyTouched && request.getDispatcherType() == DispatcherType.REQUEST;
    trial.bodyTouched = true;
    trial.client.applicationReads();
    Object result =
        switch (how) {
          case "parameter" -> request.getParameter("name");
          case "query parameter" -> request.getParameter("id");
          case "map" -> parameters();
          case "parts" -> parts();
          case "moves part" -> move(request.getPart("doc"));
          case "stream" -> Arrays.hashCode(request.getInputStream().readAllBytes());
          default -> String.valueOf(request.getReader().readLine()).hashCode();
        };
    trial.formParsed |= first && List.of("parameter", "map", "parts", "moves part").contains(how);
    return result;
  }

  private Object parameters() {
    TreeMap<String, Integer> hashes = new TreeMap<>();
    request.getParameterMap().forEach((name, values) -> hashes.put(name, Arrays.hashCode(values)));
    return hashes;
  }

  private Object parts() throws Exception {
    TreeMap<String, String> parts = new TreeMap<>();
    for (Part part : request.getParts()) {
      try (var content = part.getInputStream()) {
        parts.put(part.getName(), part.getClass() + " " + Arrays.hashCode(content.readAllBytes()));
      }
      part.delete();
    }
    return parts;
  }

  private Object move(Part part) throws IOException {
    Path file = directory.resolve("moved-" + request.getHeader("Trial"));
    try {
      part.write(file.toString());
      return Files.size(file);
    } finally {
      Files.deleteIfExists(file);
    }
  }

  private void respond(String... choices) throws Exception {
    switch (choose(choices)) {
      case "text" -> response.getWriter().print("café");
      case "bytes" -> response.getOutputStream().write(new byte[oneIn(4) ? 40_000 : 10]);
      case "401" -> response.setStatus(401);
      case "418" -> response.sendError(418);
      case "403" -> response.sendError(403, "no page");
      case "redirects" -> response.sendRedirect("/elsewhere");
      case "throws" -> throw new IllegalStateException("on purpose");
      case "throws checked" -> throw new TimeoutException("on purpose");
      case "throws late" -> {
        response.flushBuffer();
        throw new IOException("on purpose");
      }
      default -> {}
    }
  }

  private void dispatch() throws Exception {
    String path = choose("/app", "/app", "/app?f=inner&extra=1", "/static/small.txt");
    RequestDispatcher dispatcher =
        choose("request's", "context's").equals("request's")
            ? request.getRequestDispatcher(path)
            : request.getServletContext().getRequestDispatcher(path);
    if (choose("forward", "forward", "include").equals("forward")) {
      dispatcher.forward(request, response);
    } else {
      dispatcher.include(request, response);
    }
    trial.checkScope("after a dispatch");
    note("back in " + describeRequest() + " " + response.isCommitted());
  }

  private void startAsync() throws Exception {
    AsyncContext async =
        choose("startAsync()", "startAsync(request, response)").equals("startAsync()")
            ? request.startAsync()
            : request.startAsync(request, response);
    Object asyncRequest = async.getRequest();
    Object asyncResponse = async.getResponse();
    note(
        List.of(
            async.hasOriginalRequestAndResponse(),
            async == request.getAsyncContext(),
            async.getRequest() == request,
            async.getResponse() == response,
            async.getRequest() == asyncRequest,
            async.getResponse() == asyncResponse));
    boolean unread = !trial.bodyTouched;
    String next =
        oneIn(12)
            ? choose("waits", "waits, and then answers")
            : choose(
                "inline", "pool", "pool", "start", unread ? "reads" : "pool", "writes", "fails");
    if (next.endsWith("answers") || !oneIn(4)) {
      async.addListener(new Listener(async, next.endsWith("answers"), random.nextBoolean()));
    }
    async.setTimeout(
        next.startsWith("waits") ? SOON_MILLIS : trial.request.isAborted() ? 700 : 10_000);
    try {
      proceed(next, async);
    } catch (Exception failure) {
      // Jetty ignores it if there is no listener.
      async.setTimeout(SOON_MILLIS);
      rescueOnJetty(async);
      throw failure;
    }
  }

  /** On a busy machine, Jetty loses a timeout that expires while it is being scheduled. */
  private void rescueOnJetty(AsyncContext async) {
    if (request.getServletContext().getServerInfo().startsWith("jetty")) {
      trial.rescue = async::complete;
    }
  }

  private void proceed(String next, AsyncContext async) throws IOException {
    CompletableFuture<Boolean> returned = trial.dispatchReturned;
    switch (next) {
      case "inline" -> finish(async);
      case "pool" -> pool.execute(() -> work(async, returned));
      case "start" -> async.start(() -> work(async, returned));
      case "reads" -> request.getInputStream().setReadListener(new Reader(async));
      case "writes" -> response.getOutputStream().setWriteListener(new Writer(async));
      case "fails" -> {
        if (oneIn(3)) {
          finish(async);
        }
        throw new IllegalStateException("on purpose");
      }
      default -> rescueOnJetty(async);
    }
  }

  private void work(AsyncContext async, Future<Boolean> dispatchReturned) {
    try {
      dispatchReturned.get();
      trial.checkScope("async task");
      if (!trial.client.hasLeft()) {
        note("task in " + describeRequest());
        readSometimes(2);
      }
    } catch (Exception noted) {
      note("task goes on");
    }
    finish(async);
  }

  /** What a late call throws depends on timing, with the filter or without. */
  private void finish(AsyncContext async) {
    try {
      if (mayDispatch && oneIn(3)) {
        if (choose("dispatch()", "dispatch(path)").equals("dispatch()")) {
          async.dispatch();
        } else {
          async.dispatch("/app?async=1");
        }
        return;
      }
      try {
        if (!trial.steps.contains("writes") && !trial.steps.contains("reads")) {
          respond("text", "bytes", "nothing", "401", "418", "403");
        }
      } finally {
        async.complete();
      }
    } catch (Exception late) {
      // The container has ended the request.
    }
  }

  private final class Listener implements AsyncListener {
    private final AsyncContext async;
    private final boolean answers;
    private final boolean stays;

    Listener(AsyncContext async, boolean answers, boolean stays) {
      this.async = async;
      this.answers = answers;
      this.stays = stays;
    }

    private void hear(String name, AsyncEvent event) {
      trial.checkScope(name);
      trial.asyncEvents.add(
          name
              + " "
              + (event.getAsyncContext() == async)
              + (event.getSuppliedRequest() == request));
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
      hear("onStartAsync", event);
      if (stays) {
        event.getAsyncContext().addListener(new Listener(event.getAsyncContext(), false, true));
      }
    }

    @Override
    public void onTimeout(AsyncEvent event) {
      hear("onTimeout", event);
      if (answers) {
        finish(async);
      }
    }

    @Override
    public void onError(AsyncEvent event) {
      hear("onError", event);
    }

    @Override
    public void onComplete(AsyncEvent event) {
      hear("onComplete", event);
    }
  }

  private final class Reader implements ReadListener {
    private final AsyncContext async;
    private final ServletInputStream body = request.getInputStream();
    private final StringBuilder text = new StringBuilder();

    Reader(AsyncContext async) throws IOException {
      this.async = async;
      trial.bodyTouched = true;
      trial.client.applicationReads();
    }

    @Override
    public void onDataAvailable() throws IOException {
      trial.checkScope("onDataAvailable");
      byte[] buffer = new byte[8192];
      for (int count; body.isReady() && (count = body.read(buffer)) > 0; ) {
        text.append(new String(buffer, 0, count, ISO_8859_1));
      }
    }

    @Override
    public void onAllDataRead() {
      trial.checkScope("onAllDataRead");
      note("read " + text.toString().hashCode());
      finish(async);
    }

    @Override
    public void onError(Throwable failure) {
      trial.checkScope("ReadListener.onError");
      note("reading failed");
      async.complete();
    }
  }

  private final class Writer implements WriteListener {
    private final AsyncContext async;
    private final ServletOutputStream body = response.getOutputStream();
    private int chunks = 3;

    Writer(AsyncContext async) throws IOException {
      this.async = async;
    }

    @Override
    public void onWritePossible() throws IOException {
      trial.checkScope("onWritePossible");
      while (chunks >= 0 && body.isReady()) {
        if (chunks-- == 0) {
          async.complete();
        } else {
          body.write(new byte[5_000]);
        }
      }
    }

    @Override
    public void onError(Throwable failure) {
      trial.checkScope("WriteListener.onError");
      async.complete();
    }
  }
}
