package dev.ambit;

import static java.util.Objects.requireNonNull;

import dev.ambit.engine.frames.Bound;
import dev.ambit.engine.frames.Handoff;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The scheduler behind {@link Scope#propagating(ScheduledExecutorService)}. */
@SuppressWarnings("try") // close() throws whatever the underlying executor's does.
final class PropagatingScheduler extends PropagatingExecutor implements ScheduledExecutorService {
  private final ScheduledExecutorService scheduler;

  private PropagatingScheduler(ScheduledExecutorService scheduler) {
    super(scheduler);
    this.scheduler = scheduler;
  }

  static ScheduledExecutorService around(ScheduledExecutorService scheduler) {
    return propagates(scheduler) ? scheduler : new PropagatingScheduler(scheduler);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return schedule(Executors.callable(task), delay, unit);
  }

  @Override
  public <V extends @Nullable Object> ScheduledFuture<V> schedule(
      Callable<V> task, long delay, TimeUnit unit) {
    // Not Scope.bind, which would take a bound task out of its own scope.
    Callable<V> inScope = new Bound.Call<>(Handoff.capture(), requireNonNull(task, "task"));
    return scheduler.schedule(inScope, delay, unit);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long initialDelay, long period, TimeUnit unit) {
    return Scope.getRootScope()
        .call(() -> scheduler.scheduleAtFixedRate(task, initialDelay, period, unit));
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long initialDelay, long delay, TimeUnit unit) {
    return Scope.getRootScope()
        .call(() -> scheduler.scheduleWithFixedDelay(task, initialDelay, delay, unit));
  }
}
