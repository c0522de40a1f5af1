package dev.ambit.stress;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Hand-written workers of the kinds that no table knows. Whoever uses one first starts it. Make
 * them in the root. A failure of what they are given does not stop them.
 */
public final class SharedWorkers {
  /** Not a task, so it is handled in the root. */
  private record Message(Runnable content) {}

  private final Executor pool;
  private final BlockingQueue<Object> inbox = new LinkedBlockingQueue<>();
  private final AtomicBoolean loopStarted = new AtomicBoolean();
  private final Queue<Message> mailbox = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean draining = new AtomicBoolean();

  /** Runs tasks one at a time on the pool. */
  public final Executor ordered = new Ordered();

  public SharedWorkers(Executor pool) {
    this.pool = pool;
  }

  /** Gives the loop a task, which runs in the caller's scope. */
  public void giveLoopTask(Runnable task) {
    giveLoop(task);
  }

  /** Gives the loop a message, whose content it runs in the root. */
  public void giveLoopMessage(Runnable content) {
    giveLoop(new Message(content));
  }

  private void giveLoop(Object work) {
    inbox.add(work);
    if (loopStarted.compareAndSet(false, true)) {
      new Thread(this::serve).start();
    }
  }

  private void serve() {
    try {
      for (Object work; (work = inbox.take()) != this; ) {
        attempt(work instanceof Message message ? message.content : (Runnable) work);
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException("An operation's cancellation reached a shared worker", e);
    }
  }

  /** Ends the loop, once it has done what it was given. */
  public void stopLoop() {
    inbox.add(this);
  }

  /** Posts a message, whose content the first sender's task runs in the root. */
  public void tell(Runnable content) {
    mailbox.add(new Message(content));
    scheduleDrain();
  }

  private void scheduleDrain() {
    if (!mailbox.isEmpty() && draining.compareAndSet(false, true)) {
      pool.execute(this::drain);
    }
  }

  private void drain() {
    for (Message message; (message = mailbox.poll()) != null; ) {
      attempt(message.content);
    }
    draining.set(false);
    scheduleDrain();
  }

  private static void attempt(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | VirtualMachineError planned) {
      // The next one must still run.
    }
  }

  private final class Ordered implements Executor {
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private boolean busy;

    @Override
    public synchronized void execute(Runnable task) {
      waiting.add(
          () -> {
            try {
              task.run();
            } finally {
              passOn();
            }
          });
      if (!busy) {
        passOn();
      }
    }

    private synchronized void passOn() {
      Runnable next = waiting.poll();
      busy = next != null;
      if (next != null) {
        pool.execute(next);
      }
    }
  }
}
