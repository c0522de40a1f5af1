package dev.ambit.spring;

import dev.ambit.Operation;
import dev.ambit.ScopeLocal;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Keeps a job's operation open until the stages that the agent reports for it are complete.
 *
 * <p>It puts off the close and takes no hold, because a held operation is reported as lingering
 * after a minute, and a job may well take longer.
 */
final class JobResults implements Consumer<CompletionStage<?>> {
  private static final ScopeLocal<Unfinished> CURRENT = ScopeLocal.inheritable();

  /** Counts the job's call and each of its results. */
  private record Unfinished(Operation operation, AtomicInteger parts) {
    void finishOne() {
      if (parts.decrementAndGet() == 0) {
        operation.close();
      }
    }
  }

  /** Makes the current operation a job's, and returns what to run when the job's call returns. */
  static Runnable begin(Operation current) {
    Unfinished job = new Unfinished(current, new AtomicInteger(1));
    CURRENT.set(job);
    return job::finishOne;
  }

  @Override
  public void accept(CompletionStage<?> result) {
    Unfinished job = CURRENT.get();
    if (job != null) {
      job.parts.incrementAndGet();
      result.whenComplete((value, failure) -> job.finishOne());
    }
  }
}
