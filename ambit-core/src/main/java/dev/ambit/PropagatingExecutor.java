package dev.ambit;

import static java.util.Objects.requireNonNull;

import dev.ambit.engine.Host;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.operations.Abort;
import dev.ambit.engine.support.Background;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The executor behind {@link Scope#propagating}. */
@SuppressWarnings("try") // close() throws whatever the underlying executor's does.
class PropagatingExecutor extends AbstractExecutorService implements AutoCloseable {
  private final ExecutorService delegate;

  PropagatingExecutor(ExecutorService delegate) {
    this.delegate = delegate;
  }

  static ExecutorService around(ExecutorService executor) {
    return propagates(executor) ? executor : new PropagatingExecutor(executor);
  }

  static Executor aroundPlain(Executor executor) {
    return propagates(executor) ? executor : new Plain(executor);
  }

  private record Plain(Executor delegate) implements Executor {
    @Override
    public void execute(Runnable task) {
      submitTo(delegate, task);
    }
  }

  static boolean propagates(Executor executor) {
    return (Host.AGENT && hasHooks(executor))
        || executor instanceof PropagatingExecutor
        || executor instanceof Plain;
  }

  private static boolean hasHooks(Executor executor) {
    return executor instanceof ThreadPoolExecutor
        || executor instanceof ForkJoinPool
        || executor.getClass().getName().equals("java.util.concurrent.ThreadPerTaskExecutor");
  }

  @Override
  public void execute(Runnable task) {
    submitTo(delegate, task);
  }

  private static void submitTo(Executor delegate, Runnable task) {
    Submission submission = new Submission(requireNonNull(task, "task"));
    try {
      if (task instanceof Cancellable<?> future) {
        future.queuedAs(submission);
      }
      handOver(delegate, submission);
    } catch (Throwable rejected) {
      submission.drop();
      throw rejected;
    }
  }

  private static void handOver(Executor delegate, Submission submission) {
    if (!Host.AGENT) {
      delegate.execute(submission);
      return;
    }
    // A pool behind the delegate would take a second hold, which cancelling could not give up.
    Object saved = Handoff.enterRoot();
    try {
      delegate.execute(submission);
    } finally {
      Handoff.exit(saved);
    }
  }

  @Override
  protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> task) {
    return new Cancellable<>(task);
  }

  @Override
  protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable task, T result) {
    return new Cancellable<>(Executors.callable(task, result));
  }

  @Override
  public List<Runnable> shutdownNow() {
    List<Runnable> unrun = new ArrayList<>();
    for (Runnable queued : delegate.shutdownNow()) {
      if (queued instanceof Submission submission) {
        submission.drop();
        unrun.add(submission.task);
      } else {
        unrun.add(queued);
      }
    }
    return unrun;
  }

  @Override
  public void shutdown() {
    delegate.shutdown();
  }

  @Override
  public boolean isShutdown() {
    return delegate.isShutdown();
  }

  @Override
  public boolean isTerminated() {
    return delegate.isTerminated();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return delegate.awaitTermination(timeout, unit);
  }

  /**
   * Overrides Java 19's default, which would wait for ever for the common pool. Containers call it
   * on Java 17 too, where most executors have only {@code shutdown}.
   */
  @Override
  public void close() throws Exception {
    if (delegate instanceof AutoCloseable closeable) {
      closeable.close();
    } else {
      delegate.shutdown();
    }
  }

  /** One task's place in the underlying executor. */
  private static final class Submission implements Runnable, Comparable<Submission> {
    final Runnable task;
    private final @Nullable Object ticket;
    private final Cleaner.@Nullable Cleanable ifDiscarded;

    Submission(Runnable task) {
      Frame frame = (Frame) Handoff.capture();
      Object issued = frame == null ? null : Ticket.holding(frame);
      this.task = task;
      this.ticket = issued;
      this.ifDiscarded =
          frame == null || frame.scope.operation() == null
              ? null
              : Background.whenUnreachable(this, () -> Handoff.dropUnderLock(issued));
    }

    @Override
    public void run() {
      Object saved = Handoff.enter(ticket);
      try {
        Abort.toRun((Frame) Handoff.capture(), task).run();
      } finally {
        Handoff.exit(saved);
        drop();
      }
    }

    void drop() {
      Handoff.drop(ticket);
      if (ifDiscarded != null) {
        ifDiscarded.clean();
      }
    }

    @Override
    @SuppressWarnings("unchecked") // Fails as the task itself would in a priority queue.
    public int compareTo(Submission other) {
      return ((Comparable<Object>) task).compareTo(other.task);
    }

    @Override
    public String toString() {
      return task.toString();
    }
  }

  /** A future that lets go of its scope when it is cancelled in the queue. */
  private static final class Cancellable<T extends @Nullable Object> extends FutureTask<T> {
    /** The ticket and not the submission, which must be collectable once it is discarded. */
    private volatile @Nullable Object ticket;

    Cancellable(Callable<T> task) {
      super(task);
    }

    void queuedAs(Submission submission) {
      ticket = submission.ticket;
    }

    @Override
    protected void done() {
      Handoff.drop(ticket);
    }
  }
}
