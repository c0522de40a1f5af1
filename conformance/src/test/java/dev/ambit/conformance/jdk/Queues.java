package dev.ambit.conformance.jdk;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ambit.conformance.harness.Stage;
import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The kinds of queue that people give to a {@link ThreadPoolExecutor}. */
final class Queues {
  private Queues() {}

  /** Returns the JDK's queues that can hold a task, and the ways in which people extend them. */
  static Map<String, Supplier<BlockingQueue<Runnable>>> builtOnTheJdk() {
    Map<String, Supplier<BlockingQueue<Runnable>>> queues = new TreeMap<>();
    queues.put("LinkedBlockingQueue", LinkedBlockingQueue::new);
    queues.put("LinkedBlockingDeque", LinkedBlockingDeque::new);
    queues.put("ArrayBlockingQueue", () -> new ArrayBlockingQueue<>(1000));
    queues.put("LinkedTransferQueue", LinkedTransferQueue::new);
    queues.put(
        "PriorityBlockingQueue",
        () -> new PriorityBlockingQueue<>(11, Comparator.comparingInt(System::identityHashCode)));
    queues.put("a subclass that overrides nothing", () -> new LinkedBlockingQueue<>() {});
    queues.put("a subclass", Inspecting::new);
    queues.put("a last-in first-out subclass", Stack::new);
    queues.put("a delegating queue", Delegating::new);
    return queues;
  }

  static Map<String, Supplier<BlockingQueue<Runnable>>> all() {
    Map<String, Supplier<BlockingQueue<Runnable>>> queues = builtOnTheJdk();
    queues.put("a hand-written queue", HandWritten::new);
    return queues;
  }

  static ThreadPoolExecutor pool(Stage stage, int threads, BlockingQueue<Runnable> queue) {
    ThreadPoolExecutor pool = new ThreadPoolExecutor(threads, threads, 1, DAYS, queue);
    stage.atEnd(pool::shutdownNow);
    return pool;
  }

  @SuppressWarnings("serial")
  private static final class Inspecting extends LinkedBlockingQueue<Runnable> {
    /** A subclass may queue things elsewhere first; none of them is the task. */
    private final Queue<Runnable> log = new LinkedBlockingQueue<>();

    @Override
    public boolean offer(Runnable task) {
      log.add(task);
      return super.offer(task);
    }
  }

  @SuppressWarnings("serial")
  private static final class Stack extends LinkedBlockingDeque<Runnable> {
    @Override
    public boolean offer(Runnable task) {
      return offerFirst(task);
    }
  }

  /** An unbounded queue, given where its elements are kept and how to wait for one. */
  private abstract static class Unbounded extends AbstractQueue<Runnable>
      implements BlockingQueue<Runnable> {
    @Override
    public void put(Runnable task) {
      offer(task);
    }

    @Override
    public boolean offer(Runnable task, long timeout, TimeUnit unit) {
      return offer(task);
    }

    @Override
    public Runnable take() throws InterruptedException {
      return poll(1, DAYS);
    }

    @Override
    public int remainingCapacity() {
      return Integer.MAX_VALUE;
    }

    @Override
    public int drainTo(Collection<? super Runnable> sink) {
      return drainTo(sink, Integer.MAX_VALUE);
    }

    @Override
    public int drainTo(Collection<? super Runnable> sink, int most) {
      int count = 0;
      for (Runnable task; count < most && (task = poll()) != null; count++) {
        sink.add(task);
      }
      return count;
    }

    abstract Queue<Runnable> elements();

    @Override
    public boolean offer(Runnable task) {
      return elements().offer(task);
    }

    @Override
    public Runnable poll() {
      return elements().poll();
    }

    @Override
    public Runnable peek() {
      return elements().peek();
    }

    @Override
    public Iterator<Runnable> iterator() {
      return elements().iterator();
    }

    @Override
    public int size() {
      return elements().size();
    }
  }

  private static final class Delegating extends Unbounded {
    private final BlockingQueue<Runnable> delegate = new LinkedBlockingQueue<>();

    @Override
    Queue<Runnable> elements() {
      return delegate;
    }

    @Override
    public Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
      return delegate.poll(timeout, unit);
    }
  }

  private static final class HandWritten extends Unbounded {
    private final Queue<Runnable> elements = new ConcurrentLinkedQueue<>();

    @Override
    Queue<Runnable> elements() {
      return elements;
    }

    @Override
    public synchronized boolean offer(Runnable task) {
      notifyAll();
      return elements.offer(task);
    }

    @Override
    public synchronized Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
      long deadline = System.nanoTime() + unit.toNanos(timeout);
      Runnable task;
      while ((task = elements.poll()) == null && deadline - System.nanoTime() > 0) {
        NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
      return task;
    }
  }
}
