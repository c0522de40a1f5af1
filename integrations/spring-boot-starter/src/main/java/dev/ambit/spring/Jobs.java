package dev.ambit.spring;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Starts and enters an operation for a scheduled run, a message or a batch of messages, and returns
 * what to run when the job returns. The agent calls this in the root, and restores the thread
 * afterwards.
 *
 * <p>Spring's task decorators and record interceptors cannot do this: an application has room for
 * one of each, and they do not reliably enclose the error handler, whose log line matters most.
 */
final class Jobs implements Function<Object, @Nullable Runnable> {
  private static final ScopeLocal<Job> CURRENT = new ScopeLocal<>();

  private static volatile boolean enabled;
  private static volatile Runnable preparation = () -> {};

  static void enable() {
    enabled = true;
  }

  /** Names what to run in the root, on each job's thread, before its operation starts. */
  static void beforeEach(Runnable action) {
    preparation = action;
  }

  @Override
  public @Nullable Runnable apply(Object subject) {
    String name = enabled ? JobNames.of(subject) : null;
    if (name == null) {
      return null;
    }
    Job job = new Job(name);
    return () -> job.attempt.finish.run();
  }

  /**
   * Hears that a batch is about to reach its listener. Spring's error handler retries a batch from
   * inside the failed delivery, so each retry takes over from the attempt before it, and is current
   * for whatever the error handler does next.
   */
  static void attempting() {
    Job job = CURRENT.get();
    if (job != null) {
      if (job.attempted) {
        job.attempt.entry.close();
        job.attempt.finish.run();
        job.attempt = job.begin();
      }
      job.attempted = true;
    }
  }

  private record Attempt(Scope.Entry entry, Runnable finish) {}

  /** Only the job's own thread uses this. */
  private static final class Job {
    final String name;
    Attempt attempt;
    boolean attempted;

    Job(String name) {
      this.name = name;
      attempt = begin();
    }

    /** The agent leaves the scope, even if the job left entries open. */
    Attempt begin() {
      preparation.run();
      Operation operation = Operation.start(name);
      Scope.Entry entry = operation.scope().enter();
      CURRENT.set(this);
      OperationBeans.shareWithNestedOperations();
      return new Attempt(entry, JobResults.begin(operation));
    }
  }
}
