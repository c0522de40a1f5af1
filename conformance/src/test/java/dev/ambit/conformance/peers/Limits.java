package dev.ambit.conformance.peers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ambit.conformance.harness.Body;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/**
 * Hand-offs at the limits that {@code docs/shared-workers.md} states, with the answers that a user
 * would want. Ambit is expected to fail them, so the class's name keeps it out of the other tests.
 */
public final class Limits implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a plain list of callbacks that another operation calls",
        stage ->
            turn -> {
              List<Runnable> listeners = new ArrayList<>();
              listeners.add(turn.wrap(turn.probe()));
              turn.asOther(other -> listeners.forEach(Runnable::run));
            });
    addQueuedTasks(scenarios);
    addSharedThreads(scenarios);
    addOwnThreads(scenarios);
    scenarios.add(
        "retries that go on for three seconds after the end",
        stage -> {
          ScheduledExecutorService pool = stage.scheduler(Executors.newScheduledThreadPool(1));
          stage.afterAllTurns(() -> Thread.sleep(3000));
          return turn -> retry(pool, turn.wrap(turn.probe(10)), 10);
        });
  }

  private static void addQueuedTasks(Scenarios scenarios) {
    scenarios.add(
        "a queued task that is run six seconds after it was taken",
        stage -> {
          Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
          stage.afterAllTurns(
              () -> {
                List<Runnable> batch = List.of(queue.remove(), queue.remove(), queue.remove());
                Thread.sleep(6000);
                batch.forEach(Runnable::run);
              });
          return turn -> queue.add(turn.wrap(turn.probe()));
        });
    scenarios.add(
        "a queued task that one thread takes and another runs",
        stage -> {
          Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
          return turn -> {
            queue.add(turn.wrap(turn.probe()));
            turn.afterwards(
                () -> {
                  List<Runnable> batch = List.of(queue.remove());
                  new Thread(() -> batch.forEach(Runnable::run)).start();
                });
          };
        });
  }

  private static void addSharedThreads(Scenarios scenarios) {
    scenarios.add(
        "a shared loop with an end of its own, which gets its work from another class",
        stage -> {
          Inbox inbox = new Inbox();
          Supplier<Thread> worker =
              stage.lazy(
                  () ->
                      start(
                          stage,
                          () -> {
                            for (Letter letter = inbox.next();
                                !letter.last();
                                letter = inbox.next()) {
                              letter.read();
                            }
                          }));
          return turn -> {
            stage.keep(worker.get());
            inbox.post(new Letter(turn.rootProbe(), false));
          };
        });
    scenarios.add(
        "a shared thread that waits for a server to stop",
        stage -> {
          CountDownLatch stopped = new CountDownLatch(1);
          Supplier<Thread> server = stage.lazy(() -> start(stage, stopped::await));
          return turn -> stage.keep(server.get());
        });
  }

  private static void addOwnThreads(Scenarios scenarios) {
    scenarios.add(
        "an operation's ticker that a field stops",
        stage ->
            turn -> {
              Probe tick = turn.probe(2);
              Ticker ticker = new Ticker(tick);
              new Thread(turn.wrap(ticker)).start();
              try {
                tick.await();
              } finally {
                ticker.running = false;
              }
            });
    scenarios.add(
        "an operation's one job on a daemon thread",
        stage ->
            turn -> {
              Thread thread = new Thread(turn.wrap(turn.probe()));
              thread.setDaemon(true);
              thread.start();
            });
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private static void retry(ScheduledExecutorService pool, Runnable attempt, int times) {
    if (times > 0) {
      pool.schedule(
          () -> {
            attempt.run();
            retry(pool, attempt, times - 1);
          },
          300,
          MILLISECONDS);
    }
  }

  /** Starts a thread that is interrupted at the end of the scenario. */
  private static Thread start(Stage stage, Body body) {
    Thread thread =
        new Thread(
            () -> {
              try {
                body.run();
              } catch (Exception stopped) {
                stage.check(stopped instanceof InterruptedException, stopped.toString());
              }
            });
    stage.atEnd(thread::interrupt);
    thread.start();
    return thread;
  }

  private record Letter(Probe probe, boolean last) {
    void read() {
      probe.run();
    }
  }

  private static final class Inbox {
    private final BlockingQueue<Letter> letters = new LinkedBlockingQueue<>();

    void post(Letter letter) {
      letters.add(letter);
    }

    Letter next() throws InterruptedException {
      return letters.take();
    }
  }

  private static final class Ticker implements Runnable {
    private final Probe tick;
    volatile boolean running = true;

    Ticker(Probe tick) {
      this.tick = tick;
    }

    @Override
    public void run() {
      try {
        while (running) {
          tick.run();
          Thread.sleep(1);
        }
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
