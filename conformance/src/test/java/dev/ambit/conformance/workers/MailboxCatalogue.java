package dev.ambit.conformance.workers;

import dev.ambit.conformance.harness.Catalogue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Queues of messages that are drained on the turn of whichever sender came first. */
public final class MailboxCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    mailbox(scenarios, "a task that drains", Draining::new);
    mailbox(scenarios, "a task that handles one and submits itself again", OneByOne::new);
    mailbox(scenarios, "a task that drains a plain deque under a lock", Locked::new);
    mailbox(scenarios, "a task that drains a library's own queue", Observing::new);
    scenarios.add(
        "such a queue that one operation feeds is that operation's",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          return turn -> new Observing(pool).accept(new Message(turn.probe()));
        });
    scenarios.add(
        "a sender that drains",
        stage -> {
          Combining bus = new Combining();
          return turn -> {
            bus.post(
                () -> {
                  turn.probe().run();
                  turn.asOther(other -> bus.post(other.rootProbe()::run));
                  bus.post(turn.callback()::run);
                });
          };
        });
  }

  private static void mailbox(
      Scenarios scenarios, String name, Function<Executor, Consumer<Message>> kind) {
    scenarios.add(
        name,
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          Supplier<Consumer<Message>> lazy = stage.lazy(() -> kind.apply(pool));
          return turn -> {
            Consumer<Message> mailbox = lazy.get();
            turn.occupy(pool);
            mailbox.accept(new Message(turn.rootProbe()));
            turn.asOther(other -> mailbox.accept(new Message(other.rootProbe())));
          };
        });
  }

  private static final class Draining implements Consumer<Message>, Runnable {
    private final Queue<Message> messages = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Executor pool;

    Draining(Executor pool) {
      this.pool = pool;
    }

    @Override
    public void accept(Message message) {
      messages.add(message);
      schedule();
    }

    private void schedule() {
      if (!messages.isEmpty() && scheduled.compareAndSet(false, true)) {
        pool.execute(this);
      }
    }

    @Override
    public void run() {
      try {
        handle(5);
      } finally {
        scheduled.set(false);
        schedule();
      }
    }

    private void handle(int most) {
      for (int i = 0; i < most; i++) {
        Message message = messages.poll();
        if (message == null) {
          return;
        }
        message.handle();
      }
    }
  }

  private static final class OneByOne implements Consumer<Message> {
    private final Queue<Message> messages = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Executor pool;

    OneByOne(Executor pool) {
      this.pool = pool;
    }

    @Override
    public void accept(Message message) {
      messages.add(message);
      schedule();
    }

    private void schedule() {
      if (!messages.isEmpty() && scheduled.compareAndSet(false, true)) {
        pool.execute(this::handleOne);
      }
    }

    private void handleOne() {
      Message message = messages.poll();
      if (message != null) {
        message.handle();
      }
      scheduled.set(false);
      schedule();
    }
  }

  private static final class Locked implements Consumer<Message> {
    private final ArrayDeque<Message> messages = new ArrayDeque<>();
    private final Executor pool;
    private boolean scheduled;

    Locked(Executor pool) {
      this.pool = pool;
    }

    @Override
    public synchronized void accept(Message message) {
      messages.add(message);
      if (!scheduled) {
        scheduled = true;
        pool.execute(this::drain);
      }
    }

    private void drain() {
      while (true) {
        Message message;
        synchronized (this) {
          message = messages.poll();
          if (message == null) {
            scheduled = false;
            return;
          }
        }
        message.handle();
      }
    }
  }

  /** Named as the reactive libraries name theirs. */
  private static final class SpscQueue {
    private final List<Message> messages = new ArrayList<>();

    synchronized void offer(Message message) {
      messages.add(message);
    }

    synchronized Message poll() {
      return messages.isEmpty() ? null : messages.remove(0);
    }
  }

  private static final class Observing implements Consumer<Message>, Runnable {
    private final SpscQueue messages = new SpscQueue();
    private final AtomicInteger signals = new AtomicInteger();
    private final Executor pool;

    Observing(Executor pool) {
      this.pool = pool;
    }

    @Override
    public void accept(Message message) {
      messages.offer(message);
      if (signals.getAndIncrement() == 0) {
        pool.execute(this);
      }
    }

    @Override
    public void run() {
      do {
        messages.poll().handle();
      } while (signals.decrementAndGet() > 0);
    }
  }

  private static final class Combining {
    private final Queue<Starts.Work> events = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean draining = new AtomicBoolean();

    void post(Starts.Work event) throws Exception {
      events.add(event);
      if (draining.compareAndSet(false, true)) {
        for (Starts.Work next; (next = events.poll()) != null; ) {
          next.perform();
        }
        draining.set(false);
      }
    }
  }
}
