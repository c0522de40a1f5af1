package dev.ambit.samples.quarkus;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ambit.Operation;
import dev.ambit.web.RequestInput;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** An endpoint that waits for a slow task, and an account of what became of it. */
@Path("/slow")
@Singleton
public class Slow {
  private static final BlockingQueue<String> EVENTS = new LinkedBlockingQueue<>();

  private final Semaphore release = new Semaphore(0);
  private final Visit visit;

  /** Shows that Quarkus still cleans up after the request. */
  @RequestScoped
  public static class Visit {
    void begin() {
      EVENTS.add("begun");
    }

    @PreDestroy
    void destroy() {
      EVENTS.add("destroyed");
    }
  }

  @Inject
  Slow(Visit visit) {
    this.visit = visit;
  }

  /** Runs on the event loop, before the request waits for a worker. */
  @ServerRequestFilter(preMatching = true)
  void beforeQueueing() {
    if (RequestInput.getCurrent().uri().equals("/slow/queued")) {
      Operation operation = Operation.getCurrent().orElseThrow();
      operation.onCancel(() -> EVENTS.add("cancelled"));
      operation.closeAtEnd(() -> EVENTS.add("closed"));
      visit.begin();
    }
  }

  @GET
  @Path("queued")
  public String queued() {
    return "";
  }

  @GET
  public String slow() {
    Operation operation = Operation.getCurrent().orElseThrow();
    operation.closeAtEnd(() -> EVENTS.add("closed"));
    CompletableFuture<Boolean> task = new CompletableFuture<>();
    operation.onCancel(() -> task.cancel(false));
    CompletableFuture<?> unused = CompletableFuture.runAsync(() -> task.complete(awaitRelease()));
    visit.begin();
    try {
      task.join();
    } catch (CancellationException stopped) {
      // The event says so.
    }
    EVENTS.add(operation.isAborted() ? "aborted" : "finished");
    return "";
  }

  private boolean awaitRelease() {
    try {
      return release.tryAcquire(1, MINUTES);
    } catch (InterruptedException aborted) {
      return false;
    }
  }

  @GET
  @Path("release")
  @RunOnVirtualThread
  public void release() {
    release.release();
  }

  @GET
  @Path("event")
  @RunOnVirtualThread
  public String nextEvent() throws InterruptedException {
    return String.valueOf(EVENTS.poll(20, SECONDS));
  }
}
