package dev.ambit.conformance.workers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.conformance.workers.Starts.Start;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Hand-written loops that the first operation starts, and that then serve everyone. */
public final class SharedLoopCatalogue implements Catalogue {
  /** A loop over a queue. */
  private interface Loop<T> {
    void serve(BlockingQueue<T> queue) throws Exception;
  }

  @Override
  public void addTo(Scenarios scenarios) {
    Starts.all()
        .forEach(
            (name, start) -> {
              tasks(scenarios, "tasks on " + name, start, LinkedBlockingQueue::new, Loops::runEach);
              messages(scenarios, "messages on " + name, start, Loops::handleEach);
            });
    Starts.<Runnable>queues()
        .forEach(
            (name, queue) ->
                tasks(scenarios, "tasks in a " + name, Starts.THREAD, queue, Loops::runEach));
    tasks(
        scenarios, "tasks in batches", Starts.THREAD, LinkedBlockingQueue::new, Loops::runBatches);
    tasks(
        scenarios,
        "tasks for new threads",
        Starts.THREAD,
        LinkedBlockingQueue::new,
        Loops::startEach);
    messages(scenarios, "messages until a last one", Starts.THREAD, Loops::handleUntilLast);
    messages(scenarios, "messages by timed polls", Starts.THREAD, Loops::pollEach);
    messages(scenarios, "messages by polls and pauses", Starts.THREAD, Loops::pollAndPause);
    messages(scenarios, "messages taken by a helper", Starts.THREAD, Loops::handleNext);
    messages(scenarios, "messages that may be put back", Starts.THREAD, Loops::handleOrRetry);
    otherTasks(scenarios);
    withoutConcurrentQueues(scenarios);
  }

  private static void tasks(
      Scenarios scenarios,
      String name,
      Start start,
      Supplier<BlockingQueue<Runnable>> kind,
      Loop<Runnable> loop) {
    scenarios.add(
        name,
        stage -> {
          Supplier<BlockingQueue<Runnable>> queue = lazily(stage, start, kind, loop);
          return turn -> queue.get().put(turn.wrap(turn.heldProbe()));
        });
  }

  private static void messages(Scenarios scenarios, String name, Start start, Loop<Message> loop) {
    scenarios.add(
        name,
        stage -> {
          BlockingQueue<Message> made = new LinkedBlockingQueue<>();
          Supplier<BlockingQueue<Message>> queue = lazily(stage, start, () -> made, loop);
          return turn -> queue.get().put(new Message(turn.rootProbe()));
        });
    // Until a stranger comes, this cannot be told from the first operation's own consumer.
    scenarios.add(
        name + ", in a queue that the first user made",
        stage -> {
          Supplier<BlockingQueue<Message>> queue =
              lazily(stage, start, LinkedBlockingQueue::new, loop);
          return turn -> {
            BlockingQueue<Message> shared = queue.get();
            turn.asOther(other -> shared.put(new Message(other.rootProbe())));
            shared.put(new Message(turn.rootProbe()));
          };
        });
    scenarios.add(
        name + ", when no one else ever comes",
        stage -> {
          Supplier<BlockingQueue<Message>> queue =
              lazily(stage, start, LinkedBlockingQueue::new, loop);
          return turn -> stage.keep(queue.get());
        });
  }

  private static <T> Supplier<BlockingQueue<T>> lazily(
      Stage stage, Start start, Supplier<BlockingQueue<T>> kind, Loop<T> loop) {
    return stage.lazy(
        () -> {
          BlockingQueue<T> queue = kind.get();
          start.begin(stage, () -> loop.serve(queue));
          return queue;
        });
  }

  private static void otherTasks(Scenarios scenarios) {
    scenarios.add(
        "callables",
        stage -> {
          Supplier<BlockingQueue<Callable<?>>> queue =
              lazily(stage, Starts.THREAD, LinkedBlockingQueue::new, Loops::callEach);
          return turn -> {
            var probe = turn.heldCallback();
            queue.get().put(() -> probe.pass(1));
          };
        });
    scenarios.add(
        "tasks of a subtype",
        stage -> {
          Supplier<BlockingQueue<FutureTask<?>>> queue =
              lazily(stage, Starts.THREAD, LinkedBlockingQueue::new, Loops::runFutures);
          return turn ->
              queue.get().put(stage.keep(new FutureTask<>(turn.wrap(turn.heldProbe()), null)));
        });
    scenarios.add(
        "tasks that are passed to a pool",
        stage -> {
          var pool = stage.executor(Executors.newSingleThreadExecutor());
          Supplier<BlockingQueue<Runnable>> queue =
              lazily(
                  stage,
                  Starts.THREAD,
                  LinkedBlockingQueue::new,
                  tasks -> Loops.dispatch(tasks, pool));
          return turn -> queue.get().put(turn.wrap(turn.heldProbe()));
        });
    List<Supplier<Queue<Runnable>>> kinds =
        List.of(ConcurrentLinkedQueue::new, ConcurrentLinkedDeque::new);
    for (Supplier<Queue<Runnable>> kind : kinds) {
      scenarios.add(
          "tasks in a " + kind.get().getClass().getSimpleName(),
          stage -> {
            Queue<Runnable> made = kind.get();
            Supplier<?> worker =
                stage.lazy(
                    () -> {
                      Starts.THREAD.begin(stage, () -> Loops.pollTasks(made));
                      return made;
                    });
            return turn -> {
              made.addAll(List.of(turn.wrap(turn.probe())));
              made.add(turn.wrap(turn.heldProbe()));
              stage.keep(worker.get());
            };
          });
    }
  }

  private static void withoutConcurrentQueues(Scenarios scenarios) {
    worker(scenarios, "a monitor and a plain deque", MonitorWorker::new);
    worker(scenarios, "a condition and a list that is swapped", SwappingWorker::new);
    worker(scenarios, "a poller that sleeps", Poller::new);
    scenarios.add(
        "an accept loop",
        stage -> {
          Queue<Message> messages = new ConcurrentLinkedQueue<>();
          ServerSocket server =
              stage.closing(new ServerSocket(0, 8, InetAddress.getLoopbackAddress()));
          Supplier<?> started =
              stage.lazy(
                  () -> {
                    Starts.THREAD.begin(
                        stage, () -> Loops.accept(server, () -> messages.remove().handle()));
                    return server;
                  });
          return turn -> {
            messages.add(new Message(turn.rootProbe()));
            stage.keep(started.get());
            new Socket(server.getInetAddress(), server.getLocalPort()).close();
          };
        });
  }

  private static <W extends Runnable & Consumer<Message>> void worker(
      Scenarios scenarios, String name, Supplier<W> kind) {
    scenarios.add(
        name,
        stage -> {
          Supplier<W> worker =
              stage.lazy(
                  () -> {
                    W made = kind.get();
                    Starts.THREAD.accept(stage, made);
                    return made;
                  });
          return (Turn turn) -> worker.get().accept(new Message(turn.rootProbe()));
        });
  }

  private static final class Loops {
    private static final Message LAST = new Message(null);

    static void runEach(BlockingQueue<Runnable> tasks) throws InterruptedException {
      while (true) {
        tasks.take().run();
      }
    }

    static void runFutures(BlockingQueue<FutureTask<?>> tasks) throws InterruptedException {
      while (true) {
        tasks.take().run();
      }
    }

    static void callEach(BlockingQueue<Callable<?>> tasks) throws Exception {
      while (true) {
        tasks.take().call();
      }
    }

    static void startEach(BlockingQueue<Runnable> tasks) throws InterruptedException {
      while (true) {
        new Thread(tasks.take()).start();
      }
    }

    static void dispatch(BlockingQueue<Runnable> tasks, Executor pool) throws InterruptedException {
      while (true) {
        pool.execute(tasks.take());
      }
    }

    static void runBatches(BlockingQueue<Runnable> tasks) throws InterruptedException {
      while (true) {
        List<Runnable> batch = new ArrayList<>(List.of(tasks.take()));
        tasks.drainTo(batch);
        batch.forEach(Runnable::run);
      }
    }

    static void pollTasks(Queue<Runnable> tasks) throws InterruptedException {
      while (true) {
        Runnable task = tasks.poll();
        if (task == null) {
          Thread.sleep(5);
        } else {
          task.run();
        }
      }
    }

    static void handleEach(BlockingQueue<Message> messages) throws InterruptedException {
      while (!Thread.currentThread().isInterrupted()) {
        messages.take().handle();
      }
    }

    static void handleUntilLast(BlockingQueue<Message> messages) throws InterruptedException {
      for (Message message; (message = messages.take()) != LAST; ) {
        message.handle();
      }
    }

    static void pollEach(BlockingQueue<Message> messages) throws InterruptedException {
      while (true) {
        Message message = messages.poll(50, MILLISECONDS);
        if (message != null) {
          message.handle();
        }
      }
    }

    static void pollAndPause(BlockingQueue<Message> messages) {
      while (!Thread.interrupted()) {
        for (Message message; (message = messages.poll()) != null; ) {
          message.handle();
        }
        LockSupport.parkNanos(20_000_000);
      }
    }

    static void handleNext(BlockingQueue<Message> messages) throws InterruptedException {
      while (true) {
        next(messages).handle();
      }
    }

    private static Message next(BlockingQueue<Message> messages) throws InterruptedException {
      return messages.take();
    }

    static void handleOrRetry(BlockingQueue<Message> messages) throws InterruptedException {
      while (true) {
        Message message = messages.take();
        if (message == LAST) {
          messages.put(message);
        } else {
          message.handle();
        }
      }
    }

    static void accept(ServerSocket server, Runnable handler) throws IOException {
      while (true) {
        server.accept().close();
        handler.run();
      }
    }
  }

  private static final class MonitorWorker implements Runnable, Consumer<Message> {
    private final ArrayDeque<Message> messages = new ArrayDeque<>();

    @Override
    public synchronized void accept(Message message) {
      messages.add(message);
      notifyAll();
    }

    @Override
    public void run() {
      try {
        for (Message message; (message = next()) != Loops.LAST; ) {
          message.handle();
        }
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
      }
    }

    private synchronized Message next() throws InterruptedException {
      while (messages.isEmpty()) {
        wait();
      }
      return messages.remove();
    }
  }

  private static final class SwappingWorker implements Runnable, Consumer<Message> {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition filled = lock.newCondition();
    private List<Message> messages = new ArrayList<>();

    @Override
    public void accept(Message message) {
      lock.lock();
      try {
        messages.add(message);
        filled.signal();
      } finally {
        lock.unlock();
      }
    }

    @Override
    public void run() {
      while (true) {
        List<Message> batch;
        lock.lock();
        try {
          while (messages.isEmpty()) {
            filled.await();
          }
          batch = messages;
          messages = new ArrayList<>();
        } catch (InterruptedException stopped) {
          return;
        } finally {
          lock.unlock();
        }
        batch.forEach(Message::handle);
      }
    }
  }

  private static final class Poller implements Runnable, Consumer<Message> {
    private final AtomicReference<Message> latest = new AtomicReference<>();
    private volatile boolean running = true;

    @Override
    public void accept(Message message) {
      latest.set(message);
    }

    @Override
    public void run() {
      while (running) {
        Message message = latest.getAndSet(null);
        if (message != null) {
          message.handle();
        }
        try {
          Thread.sleep(10);
        } catch (InterruptedException stopped) {
          running = false;
        }
      }
    }
  }
}
