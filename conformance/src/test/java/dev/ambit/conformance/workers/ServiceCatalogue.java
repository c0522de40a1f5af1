package dev.ambit.conformance.workers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.StringTokenizer;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Services that an operation starts and leaves running, in shapes that show no queue. */
@SuppressWarnings({"FutureReturnValueIgnored", "UnnecessaryAsync"})
public final class ServiceCatalogue implements Catalogue {
  /** Starts a service that runs a probe, and has the stage stop it. */
  private interface Service {
    void start(Stage stage, Probe work) throws Exception;
  }

  @Override
  public void addTo(Scenarios scenarios) {
    service(scenarios, "a client that reads its socket", ServiceCatalogue::connect);
    service(
        scenarios,
        "a loop until a latch opens",
        (stage, work) -> start(stage.closing(new UntilLatch(work))));
    service(
        scenarios,
        "a loop until its thread is replaced",
        (stage, work) -> stage.closing(new UntilReplaced(work)).start());
    service(
        scenarios,
        "a loop while its status is running",
        (stage, work) -> start(stage.closing(new WhileStatus(work))));
    service(
        scenarios,
        "a loop in the step that a superclass calls",
        (stage, work) -> start(stage.closing(new Sweeper(work))));
    service(
        scenarios,
        "a method that says that it runs until it is stopped",
        (stage, work) -> start(new Engine(work, stage.closing(new Gate()))::fireUntilHalt));
    service(
        scenarios,
        "a loop that asks its owner for jobs",
        (stage, work) -> start(new Asker(stage.closing(new Owner(work)))));
    service(
        scenarios,
        "a callable loop with a fixed result",
        (stage, work) ->
            stage.executor(Executors.newSingleThreadExecutor()).submit(new Counted(work)));
    service(
        scenarios,
        "a timer that its outer class sets again",
        (stage, work) -> new Scanner(timer(stage), work, 10).schedule());
    service(
        scenarios,
        "a callback that always asks for more",
        (stage, work) -> stage.closing(new Receiver(timer(stage), work)).receive());
    scenarios.add(
        "a periodic task that is not due for an hour",
        stage -> turn -> new Hourly(timer(stage)).arm());
    scenarios.add(
        "a thread that joins a shared worker",
        stage -> turn -> start(stage.closing(new Server(turn.rootProbe()))::serve));
    scenarios.add(
        "a thread that only waits for a server to stop",
        stage ->
            turn -> {
              Server server = stage.closing(new Server(turn.probe(0)));
              start(() -> server.awaitTermination());
            });
    scenarios.add(
        "a callback that asks for more until it has enough is its operation's",
        stage -> turn -> readPages(timer(stage), turn.probe(3), new AtomicInteger(3)));
    scenarios.add(
        "a task that calls a short I/O loop still holds its operation",
        stage ->
            turn -> {
              CountDownLatch closed = new CountDownLatch(1);
              turn.afterwards(closed::countDown);
              Probe after = turn.heldProbe();
              Starts.THREAD.begin(
                  stage,
                  () -> {
                    Waits.await(closed);
                    new Parser().parseAndFill();
                    after.run();
                  });
            });
  }

  private record Engine(Probe rules, Gate gate) {
    void fireUntilHalt() {
      rules.run();
      gate.rest();
    }
  }

  private static final class Gate implements AutoCloseable {
    private final CountDownLatch closed = new CountDownLatch(1);

    void rest() {
      Uninterruptibles.awaitUninterruptibly(closed);
    }

    @Override
    public void close() {
      closed.countDown();
    }
  }

  private abstract static class Cancellable implements Runnable, AutoCloseable {
    private volatile boolean cancelled;

    abstract void body();

    final boolean isCancelled() {
      return cancelled;
    }

    @Override
    public final void run() {
      body();
    }

    @Override
    public final void close() {
      cancelled = true;
    }
  }

  private static final class Sweeper extends Cancellable {
    private final Queue<Probe> due = new ArrayDeque<>();

    Sweeper(Probe work) {
      due.add(work);
    }

    @Override
    void body() {
      while (!isCancelled()) {
        due.forEach(Probe::run);
        due.clear();
        LockSupport.parkNanos(20_000_000);
      }
    }
  }

  private static void service(Scenarios scenarios, String name, Service service) {
    scenarios.add(name, stage -> turn -> service.start(stage, turn.rootProbe()));
  }

  private static void start(Runnable work) {
    new Thread(work).start();
  }

  private static ScheduledExecutorService timer(Stage stage) {
    return stage.scheduler(Executors.newScheduledThreadPool(1));
  }

  private static void pause() {
    LockSupport.parkNanos(20_000_000);
  }

  private static void connect(Stage stage, Probe work) throws IOException {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      start(
          new Client(stage.keep(new Socket(server.getInetAddress(), server.getLocalPort())), work));
      stage.closing(server.accept()).getOutputStream().write('\n');
    }
  }

  private static void readPages(Executor pool, Probe page, AtomicInteger left) {
    CompletableFuture.supplyAsync(left::decrementAndGet, pool)
        .thenAccept(
            more -> {
              page.run();
              if (more > 0) {
                readPages(pool, page, left);
              }
            });
  }

  private record Client(Socket socket, Probe listener) implements Runnable {
    @Override
    public void run() {
      try (var lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))) {
        while (lines.readLine() != null) {
          listener.run();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private record UntilLatch(Probe work, CountDownLatch stopSignal)
      implements Runnable, AutoCloseable {
    UntilLatch(Probe work) {
      this(work, new CountDownLatch(1));
    }

    @Override
    public void run() {
      try {
        while (!stopSignal.await(20, MILLISECONDS)) {
          work.run();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }

    @Override
    public void close() {
      stopSignal.countDown();
    }
  }

  private static final class UntilReplaced implements Runnable, AutoCloseable {
    private final Probe work;
    private volatile Thread thread;

    UntilReplaced(Probe work) {
      this.work = work;
    }

    void start() {
      thread = new Thread(this);
      thread.start();
    }

    @Override
    public void run() {
      while (thread == Thread.currentThread()) {
        work.run();
        LockSupport.parkNanos(20_000_000);
      }
    }

    @Override
    public void close() {
      thread = null;
    }
  }

  private static final class WhileStatus implements Runnable, AutoCloseable {
    private enum Status {
      RUNNING,
      OVER
    }

    private final Probe work;
    private volatile Status status = Status.RUNNING;

    WhileStatus(Probe work) {
      this.work = work;
    }

    @Override
    public void run() {
      while (status == Status.RUNNING) {
        work.run();
        LockSupport.parkNanos(20_000_000);
      }
    }

    @Override
    public void close() {
      status = Status.OVER;
    }
  }

  private static final class Owner implements AutoCloseable {
    private volatile Message next;

    Owner(Probe work) {
      next = new Message(work);
    }

    Message nextJob() {
      pause();
      return next;
    }

    @Override
    public void close() {
      next = null;
    }
  }

  private record Asker(Owner owner) implements Runnable {
    @Override
    public void run() {
      for (Message job; (job = owner.nextJob()) != null; ) {
        job.handle();
      }
    }
  }

  private record Counted(Probe work) implements Callable<Integer> {
    @Override
    public Integer call() {
      while (!Thread.interrupted()) {
        work.run();
        pause();
      }
      return 0;
    }
  }

  private static final class Scanner {
    private final ScheduledExecutorService timer;
    private final Probe scan;
    private final long interval;

    Scanner(ScheduledExecutorService timer, Probe scan, long interval) {
      this.timer = timer;
      this.scan = scan;
      this.interval = interval;
    }

    void schedule() {
      if (interval > 0 && !timer.isShutdown()) {
        timer.schedule(new Scan(), interval, MILLISECONDS);
      }
    }

    private final class Scan implements Runnable {
      @Override
      public void run() {
        try {
          scan.run();
        } finally {
          schedule();
        }
      }
    }
  }

  private record Hourly(ScheduledExecutorService timer) implements Runnable {
    void arm() {
      timer.schedule(this, 1, HOURS);
    }

    @Override
    public void run() {
      arm();
    }
  }

  private static final class Receiver implements AutoCloseable {
    private final ScheduledExecutorService broker;
    private final Probe listener;
    private volatile boolean closed;

    Receiver(ScheduledExecutorService broker, Probe listener) {
      this.broker = broker;
      this.listener = listener;
    }

    void receive() {
      if (closed) {
        return;
      }
      CompletableFuture<Message> next = new CompletableFuture<>();
      next.whenComplete(
          (message, failure) -> {
            if (failure == null) {
              message.handle();
              receive();
            }
          });
      broker.schedule(() -> next.complete(new Message(listener)), 20, MILLISECONDS);
    }

    @Override
    public void close() {
      closed = true;
    }
  }

  private static final class Server implements AutoCloseable {
    private final CountDownLatch over = new CountDownLatch(1);
    private final UntilLatch loop;
    private Thread worker;

    Server(Probe work) {
      loop = new UntilLatch(work, over);
    }

    void serve() {
      worker = new Thread(loop);
      worker.start();
      try {
        worker.join();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }

    void awaitTermination() {
      try {
        over.await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }

    @Override
    public void close() {
      loop.close();
    }
  }

  /** Its loop ends with its connection, or as here when it has nothing more to parse. */
  private static final class Parser {
    private final StringTokenizer input = new StringTokenizer("a few words");
    private final List<String> parsed = new ArrayList<>();
    private volatile boolean stopped;

    void parseAndFill() throws InterruptedException {
      while (!stopped && input.countTokens() > 0) {
        parsed.add(input.nextToken());
        Thread.sleep(10);
      }
    }
  }
}
