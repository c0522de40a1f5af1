package dev.ambit.conformance.workers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Waits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Work that waits in a library's own list until another operation's work sets it going. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class TurnTakingCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    throttle(scenarios, "a plain deque", ArrayDeque::new);
    throttle(scenarios, "a concurrent queue", ConcurrentLinkedQueue::new);
    scenarios.add(
        "a task that waits for a permit in a plain deque",
        stage -> {
          Permits permits = new Permits();
          return turn -> {
            permits.whenFree(turn.wrap(turn.probe()));
            turn.asOther(other -> permits.release());
          };
        });
    scenarios.add(
        "an action that starts its successor",
        stage -> {
          Agent agent = new Agent(stage.executor(Executors.newFixedThreadPool(2)));
          return turn -> {
            CountDownLatch sent = new CountDownLatch(1);
            Message first = new Message(turn.probe());
            agent.send(first, sent);
            turn.asOther(other -> agent.send(new Message(other.rootProbe()), sent));
            sent.countDown();
            Waits.until(agent::isIdle);
          };
        });
    scenarios.add(
        "a message that stays at the head until it is handled",
        stage -> {
          ExecutorService pool = stage.executor(Executors.newSingleThreadExecutor());
          InOrder channel = new InOrder(pool);
          return turn -> {
            turn.occupy(pool);
            channel.send(new Message(turn.probe()));
            turn.asOther(other -> channel.send(new Message(other.rootProbe())));
          };
        });
    batches(scenarios, "a list that is swapped", pool -> new Swapping(pool)::add);
    batches(scenarios, "a list that is cleared", pool -> new Clearing(pool)::add);
    scenarios.add(
        "a task that is a batch",
        stage -> {
          ScheduledExecutorService pool = stage.scheduler(Executors.newScheduledThreadPool(1));
          return turn -> {
            turn.occupy(pool);
            Batch batch = new Batch(pool);
            turn.asOther(other -> batch.add(new Message(other.rootProbe())));
          };
        });
    scenarios.add(
        "a timeout of one entry in a list is its sender's",
        stage -> {
          Pending pending = new Pending(stage.scheduler(Executors.newScheduledThreadPool(1)));
          return turn -> pending.add(new Message(turn.probe()));
        });
    scenarios.add(
        "a task that borrows from a plain deque is its submitter's",
        stage -> {
          Lender lender = new Lender(stage.executor(Executors.newSingleThreadExecutor()));
          return turn -> {
            turn.asOther(other -> lender.giveBack(other.name()));
            lender.use(new Message(turn.probe()));
          };
        });
  }

  private static void throttle(Scenarios scenarios, String name, Supplier<Queue<Message>> kind) {
    scenarios.add(
        "a throttle with " + name,
        stage -> {
          ExecutorService pool = stage.executor(Executors.newSingleThreadExecutor());
          Throttle throttle = new Throttle(pool, kind.get());
          return turn -> {
            throttle.add(new Message(turn.probe()));
            turn.asOther(other -> throttle.add(new Message(other.rootProbe())));
            throttle.startNext();
            throttle.startNext();
          };
        });
  }

  private static void batches(
      Scenarios scenarios,
      String name,
      Function<ScheduledExecutorService, Consumer<Message>> kind) {
    scenarios.add(
        "a timer that flushes " + name,
        stage -> {
          ScheduledExecutorService pool = stage.scheduler(Executors.newScheduledThreadPool(1));
          var batch = kind.apply(pool);
          return turn -> {
            turn.occupy(pool);
            batch.accept(new Message(turn.rootProbe()));
            turn.asOther(other -> batch.accept(new Message(other.rootProbe())));
          };
        });
  }

  private record Throttle(Executor pool, Queue<Message> waiting) {
    synchronized void add(Message job) {
      waiting.add(job);
    }

    synchronized void startNext() {
      Message job = waiting.poll();
      if (job != null) {
        pool.execute(() -> job.handle());
      }
    }
  }

  private static final class InOrder {
    private final Queue<Message> messages = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean sending = new AtomicBoolean();
    private final Consumer<Message> channel;

    InOrder(Executor pool) {
      channel = message -> pool.execute(() -> handle(message));
    }

    void send(Message message) {
      messages.add(message);
      trySend();
    }

    private void trySend() {
      if (!messages.isEmpty() && sending.compareAndSet(false, true)) {
        sendNext();
      }
    }

    private void sendNext() {
      Message message = messages.peek();
      if (message != null) {
        channel.accept(message);
      } else {
        sending.set(false);
        trySend();
      }
    }

    private void handle(Message message) {
      message.handle();
      messages.remove();
      sendNext();
    }
  }

  private static final class Permits {
    private final Deque<Runnable> waiting = new ArrayDeque<>();

    synchronized void whenFree(Runnable task) {
      waiting.add(task);
    }

    void release() {
      Runnable next;
      synchronized (this) {
        next = waiting.poll();
      }
      if (next != null) {
        next.run();
      }
    }
  }

  private record Lender(Executor pool, Deque<String> idle) {
    Lender(Executor pool) {
      this(pool, new ArrayDeque<>());
    }

    synchronized void giveBack(String connection) {
      idle.add(connection);
    }

    synchronized void use(Message request) {
      String connection = idle.poll();
      pool.execute(() -> send(connection, request));
    }

    private static void send(String connection, Message request) {
      if (!connection.isEmpty()) {
        request.handle();
      }
    }
  }

  /** Keeps its actions where no hook sees them come and go, as a persistent queue does. */
  private static final class Agent {
    final Executor pool;
    final List<Object> actions = new ArrayList<>();

    Agent(Executor pool) {
      this.pool = pool;
    }

    synchronized void send(Message message, CountDownLatch mayEnd) {
      Action action = new Action(this, message, mayEnd);
      actions.add(action);
      if (actions.size() == 1) {
        action.start();
      }
    }

    synchronized boolean isIdle() {
      return actions.isEmpty();
    }

    synchronized boolean hasAnother() {
      actions.remove(0);
      return !isIdle();
    }

    synchronized Object peek() {
      return actions.get(0);
    }
  }

  private record Action(Agent agent, Message message, CountDownLatch mayEnd) implements Runnable {
    void start() {
      agent.pool.execute(this);
    }

    @Override
    public void run() {
      message.handle();
      Waits.await(mayEnd);
      if (agent.hasAnother()) {
        ((Action) agent.peek()).start();
      }
    }
  }

  private static final class Swapping {
    private final ScheduledExecutorService timer;
    private List<Message> batch = new ArrayList<>();

    Swapping(ScheduledExecutorService timer) {
      this.timer = timer;
    }

    synchronized void add(Message message) {
      if (batch.isEmpty()) {
        timer.schedule(this::flush, 5, MILLISECONDS);
      }
      batch.add(message);
    }

    private void flush() {
      takeAll().forEach(Message::handle);
    }

    private synchronized List<Message> takeAll() {
      List<Message> full = batch;
      batch = new ArrayList<>();
      return full;
    }
  }

  private static final class Clearing {
    private final ScheduledExecutorService timer;
    private final List<Message> batch = new ArrayList<>();

    Clearing(ScheduledExecutorService timer) {
      this.timer = timer;
    }

    synchronized void add(Message message) {
      batch.add(message);
      if (batch.size() == 1) {
        setTimer();
      }
    }

    private void setTimer() {
      timer.schedule(
          new Runnable() {
            @Override
            public void run() {
              flush();
            }
          },
          5,
          MILLISECONDS);
    }

    private synchronized void flush() {
      for (Message message : batch) {
        message.handle();
      }
      batch.clear();
    }
  }

  private static final class Batch implements Runnable {
    private final List<Message> messages = new ArrayList<>();

    Batch(ScheduledExecutorService timer) {
      timer.schedule(this, 5, MILLISECONDS);
    }

    synchronized void add(Message message) {
      messages.add(message);
    }

    @Override
    public synchronized void run() {
      for (Message message : messages) {
        message.handle();
      }
    }
  }

  private record Pending(ScheduledExecutorService timer, List<Message> requests) {
    Pending(ScheduledExecutorService timer) {
      this(timer, new ArrayList<>());
    }

    synchronized void add(Message request) {
      requests.add(request);
      timer.schedule(() -> expire(request), 1, MILLISECONDS);
    }

    private synchronized void expire(Message request) {
      requests.remove(request);
      request.handle();
    }
  }
}
