package dev.ambit.conformance.workers;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.conformance.workers.Starts.Start;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** An operation's own threads and tasks, which loop and wait as shared workers do. */
@SuppressWarnings("UnnecessaryAsync") // A plain counter would give a loop an evident end.
public final class OwnHelperCatalogue implements Catalogue {
  private static final String END = "end";

  /** What a helper does once its operation has been closed. */
  private interface Helper {
    void help(Probe probe) throws Exception;
  }

  @Override
  public void addTo(Scenarios scenarios) {
    Starts.inheriting()
        .forEach(
            (name, start) ->
                pipeline(scenarios, "a pipeline on " + name, start, LinkedBlockingQueue::new));
    Starts.<String>queues()
        .forEach(
            (name, queue) ->
                pipeline(scenarios, "a pipeline with a " + name, Starts.THREAD, queue));
    helper(scenarios, "works through a list", OwnHelperCatalogue::workThroughList);
    helper(scenarios, "reads a stream", OwnHelperCatalogue::readStream);
    helper(scenarios, "polls a local deque", OwnHelperCatalogue::pollLocalDeque);
    helper(scenarios, "retries after failures", OwnHelperCatalogue::retry);
    helper(scenarios, "polls for a status", OwnHelperCatalogue::pollStatus);
    helper(scenarios, "waits for replies from anyone", OwnHelperCatalogue::awaitReplies);
    helper(scenarios, "waits for a condition", probe -> new Guarded().await(probe));
    borrowers(scenarios);
    scenarios.add(
        "a task that cleans up a list and an array",
        stage ->
            turn -> {
              Probe step = turn.heldProbe();
              Starts.THREAD.accept(stage, () -> cleanUp(step));
            });
    scenarios.add(
        "workers that share their operation's list of jobs",
        stage ->
            turn -> {
              Queue<Message> jobs = new ConcurrentLinkedQueue<>();
              for (int i = 0; i < 8; i++) {
                jobs.add(new Message(turn.heldProbe()));
              }
              for (int i = 0; i < 2; i++) {
                Starts.THREAD.accept(
                    stage,
                    () -> {
                      for (Message job; (job = jobs.poll()) != null; ) {
                        job.handle();
                      }
                    });
              }
            });
    scenarios.add(
        "a ticker that its operation stops",
        stage ->
            turn -> {
              AtomicBoolean done = new AtomicBoolean();
              Probe tick = turn.probe(2);
              Starts.THREAD.begin(
                  stage,
                  () -> {
                    while (!done.get()) {
                      tick.run();
                      Thread.sleep(1);
                    }
                  });
              tick.await();
              done.set(true);
            });
    scenarios.add(
        "a consumer that is interrupted",
        stage ->
            turn -> {
              BlockingQueue<Message> queue = new LinkedBlockingQueue<>();
              Probe cleanUp = turn.probe();
              Thread consumer =
                  new Thread(
                      turn.wrap(
                          () -> {
                            try {
                              while (true) {
                                queue.take().handle();
                              }
                            } catch (InterruptedException stopped) {
                              cleanUp.run();
                            }
                          }));
              consumer.start();
              consumer.interrupt();
              consumer.join();
            });
    scenarios.add(
        "a request that drains a shared queue itself",
        stage -> {
          Queue<Message> shared = new ConcurrentLinkedQueue<>();
          return turn -> {
            Message message = new Message(turn.probe());
            turn.asOther(other -> shared.add(message));
            drain(shared);
          };
        });
  }

  private static void drain(Queue<Message> queue) {
    for (Message message; (message = queue.poll()) != null; ) {
      message.handle();
    }
  }

  /** Three stages, which begin only once the operation is closed, and must keep it from ending. */
  private static void pipeline(
      Scenarios scenarios, String name, Start start, Supplier<BlockingQueue<String>> kind) {
    scenarios.add(
        name,
        stage ->
            turn -> {
              BlockingQueue<String> raw = kind.get();
              BlockingQueue<String> cooked = kind.get();
              CountDownLatch closed = new CountDownLatch(1);
              turn.afterwards(closed::countDown);
              Probe each = turn.heldProbe();
              Probe last = turn.heldProbe();
              start.begin(
                  stage,
                  () -> {
                    while (!cooked.take().equals(END)) {
                      each.run();
                    }
                    last.run();
                  });
              start.begin(
                  stage,
                  () -> {
                    String item;
                    do {
                      item = raw.take();
                      each.run();
                      cooked.put(item);
                    } while (!item.equals(END));
                  });
              start.begin(
                  stage,
                  () -> {
                    Waits.await(closed);
                    raw.put("item");
                    raw.put(END);
                  });
            });
  }

  private static void helper(Scenarios scenarios, String name, Helper helper) {
    scenarios.add(
        "a thread that " + name,
        stage ->
            turn -> {
              CountDownLatch closed = new CountDownLatch(1);
              turn.afterwards(closed::countDown);
              Probe during = turn.heldProbe();
              Probe after = turn.heldProbe();
              Starts.THREAD.begin(
                  stage,
                  () -> {
                    Waits.await(closed);
                    helper.help(during);
                    after.run();
                  });
            });
  }

  private static void borrowers(Scenarios scenarios) {
    BlockingQueue<Object> idle = new LinkedBlockingQueue<>(List.of("a connection"));
    helper(
        scenarios,
        "borrows once",
        probe -> {
          Object connection = idle.take();
          probe.run();
          idle.put(connection);
        });
    helper(
        scenarios,
        "borrows for each item",
        probe -> {
          for (String unused : List.of("one", "two")) {
            Object connection = idle.take();
            probe.run();
            giveBack(idle, connection);
          }
        });
    helper(
        scenarios,
        "borrows until it is done",
        probe -> {
          AtomicInteger left = new AtomicInteger(2);
          while (left.getAndDecrement() > 0) {
            Object connection = idle.poll(30, SECONDS);
            try {
              probe.run();
            } finally {
              idle.put(connection);
            }
          }
        });
    helper(
        scenarios,
        "borrows from a pool that loops",
        probe -> {
          Object connection = borrow(idle);
          probe.run();
          giveBack(idle, connection);
        });
  }

  private static Object borrow(BlockingQueue<Object> idle) throws InterruptedException {
    while (true) {
      Object connection = idle.take();
      if (!connection.toString().isEmpty()) {
        return connection;
      }
    }
  }

  private static void giveBack(BlockingQueue<Object> idle, Object connection) {
    idle.add(connection);
  }

  private static void workThroughList(Probe probe) throws InterruptedException {
    for (int pause : List.of(1, 2)) {
      Thread.sleep(pause);
      probe.run();
    }
  }

  /** The compiler's second copy of each loop leads only to a throw. */
  private static void cleanUp(Probe probe) {
    try {
      probe.run();
    } finally {
      for (Probe step : List.of(probe)) {
        step.run();
      }
      for (Probe step : new Probe[] {probe}) {
        step.run();
      }
    }
  }

  private static void readStream(Probe probe) throws IOException {
    BufferedReader lines = new BufferedReader(new StringReader("one\ntwo"));
    while (lines.readLine() != null) {
      probe.run();
    }
  }

  private static void pollLocalDeque(Probe probe) {
    Queue<Probe> open = new ArrayDeque<>(List.of(probe, probe));
    for (Probe next; (next = open.poll()) != null; ) {
      next.run();
    }
  }

  private static void retry(Probe probe) throws InterruptedException {
    AtomicInteger failures = new AtomicInteger(2);
    while (true) {
      try {
        probe.run();
        Math.toIntExact((long) failures.getAndDecrement() << 32);
        return;
      } catch (ArithmeticException failed) {
        Thread.sleep(1);
      }
    }
  }

  private static void pollStatus(Probe probe) throws InterruptedException {
    AtomicInteger remaining = new AtomicInteger(2);
    while (probe.pass(remaining.getAndDecrement()) != 0) {
      Thread.sleep(1);
    }
  }

  private static void awaitReplies(Probe probe) throws InterruptedException {
    BlockingQueue<String> replies = newQueue();
    Thread library = new Thread(() -> replies.addAll(List.of("reply", END)));
    library.setDaemon(true);
    library.start();
    while (!replies.take().equals(END)) {
      probe.run();
    }
  }

  private static BlockingQueue<String> newQueue() {
    return new LinkedBlockingQueue<>();
  }

  private static final class Guarded {
    private boolean open;

    synchronized void await(Probe probe) throws InterruptedException {
      Thread opener = new Thread(this::open);
      opener.setDaemon(true);
      opener.start();
      while (!open) {
        wait();
      }
      probe.run();
    }

    private synchronized void open() {
      open = true;
      notifyAll();
    }
  }
}
