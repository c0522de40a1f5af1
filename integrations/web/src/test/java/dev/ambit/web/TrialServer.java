package dev.ambit.web;

import dev.ambit.Scope;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestAttributeEvent;
import jakarta.servlet.ServletRequestAttributeListener;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A container that serves trials with {@link RandomHandler}, behind the filter or not. */
final class TrialServer implements AutoCloseable {
  private final boolean filtered;
  private final TestServer server;
  private final ExecutorService pool = Scope.propagating(Executors.newCachedThreadPool());
  private final Map<String, Trial> trials = new ConcurrentHashMap<>();
  private final Queue<Socket> idle = new ConcurrentLinkedQueue<>();
  private final AtomicInteger numbers = new AtomicInteger();

  TrialServer(String container, Path directory, boolean filtered) throws Exception {
    this.filtered = filtered;
    server = TestServer.start(container, directory, false, this::setUp);
    TestServer.Handler handler =
        (request, response) -> {
          Trial trial = trialOf(request);
          new RandomHandler(trial, pool, server.temporary, request, response).handle();
        };
    server.route("/app", handler);
    server.route("/error", handler);
  }

  private void setUp(ServletContext context) {
    Observer observer = new Observer();
    context.addListener(observer);
    FilterRegistration.Dynamic outermost = context.addFilter("observer", observer);
    outermost.setAsyncSupported(true);
    outermost.addMappingForUrlPatterns(
        EnumSet.of(DispatcherType.REQUEST, DispatcherType.ASYNC), false, "/*");
    if (filtered) {
      ScopeFilter.install(context);
    }
  }

  private Trial trialOf(ServletRequest request) {
    return trials.get(String.valueOf(((HttpServletRequest) request).getHeader("Trial")));
  }

  /** Sends a request and waits for the response. The server may go on working after that. */
  Trial run(RandomRequest request) throws IOException {
    Trial trial = new Trial(request, filtered);
    int number = numbers.incrementAndGet();
    trials.put(Integer.toString(number), trial);
    trial.response = trial.client.exchange(number, server.port, idle);
    return trial;
  }

  void forgetTrials() throws IOException {
    trials.clear();
    for (Socket socket; (socket = idle.poll()) != null; ) {
      socket.close();
    }
  }

  /** Lists the temporary files, with those that are deleted but open where the system tells. */
  List<String> temporaryFiles() {
    List<String> files = new ArrayList<>(List.of(server.temporary.toFile().list()));
    File[] descriptors = new File("/proc/self/fd").listFiles();
    for (File descriptor : descriptors == null ? new File[0] : descriptors) {
      try {
        Path target = Files.readSymbolicLink(descriptor.toPath());
        if (target.startsWith(server.temporary)) {
          files.add("open: " + target.getFileName());
        }
      } catch (IOException closedMeanwhile) {
        // Then it is not left.
      }
    }
    return files;
  }

  @Override
  public void close() throws IOException {
    forgetTrials();
    pool.shutdown();
    try {
      server.stop();
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  private final class Observer
      implements Filter, ServletRequestListener, ServletRequestAttributeListener {
    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      CompletableFuture<Boolean> returned = new CompletableFuture<>();
      Trial trial = trialOf(request);
      trial.dispatchReturned = returned;
      try {
        chain.doFilter(request, response);
      } catch (Exception failure) {
        trial.requestEvents.add("threw " + failure.getClass());
        throw failure;
      } finally {
        returned.complete(true);
      }
    }

    private void hear(ServletRequest request, String event) {
      Trial trial = trialOf(request);
      if (trial != null) {
        trial.requestEvents.add(event);
      }
    }

    @Override
    public void requestInitialized(ServletRequestEvent event) {
      hear(event.getServletRequest(), "initialized");
    }

    @Override
    public void requestDestroyed(ServletRequestEvent event) {
      hear(event.getServletRequest(), "destroyed");
    }

    @Override
    public void attributeAdded(ServletRequestAttributeEvent event) {
      if (!event.getName().matches("(jakarta|org|io)\\..*")) {
        hear(event.getServletRequest(), "added " + event.getName());
      }
    }
  }
}
