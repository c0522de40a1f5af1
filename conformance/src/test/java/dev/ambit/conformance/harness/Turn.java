package dev.ambit.conformance.harness;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One operation's part in a scenario. It does not refer to the operation, so tasks may keep it. */
public final class Turn {
  private final Stage stage;
  private final @Nullable String name;
  private final @Nullable CountDownLatch ended;
  private final AtomicInteger probes = new AtomicInteger();

  Turn(Stage stage, @Nullable String name, @Nullable CountDownLatch ended) {
    this.stage = stage;
    this.name = name;
    this.ended = ended;
  }

  /** Returns a name that no other turn of this scenario has. */
  public String name() {
    return name == null ? "root" : name;
  }

  /** Returns whether this turn is played outside any operation. */
  public boolean isRoot() {
    return name == null;
  }

  /** Returns a probe that must run at least once, and always as this turn's operation. */
  public Probe probe() {
    return probe(1);
  }

  /** As {@link #probe()}, for one that must run at least so many times. */
  public Probe probe(int times) {
    return newProbe(name, null, times);
  }

  /**
   * As {@link #probe()}, for a thread or a queued task: the operation must not end before it runs.
   * Use {@link #occupy} or {@link #afterwards} to delay it until the operation is closed.
   */
  public Probe heldProbe() {
    return newProbe(name, ended, 1);
  }

  /** Returns a probe for shared infrastructure: it must run, and always outside any operation. */
  public Probe rootProbe() {
    return rootProbe(1);
  }

  /** As {@link #rootProbe()}, for one that must run at least so many times. */
  public Probe rootProbe(int times) {
    stage.expectRoot();
    return newProbe(null, null, times);
  }

  private Probe newProbe(@Nullable String expected, @Nullable CountDownLatch end, int times) {
    String label = "probe " + probes.incrementAndGet() + " of " + name();
    return stage.watch(new Probe(stage, label, expected, end, times));
  }

  /** Runs code now, on this thread, as a new and unrelated operation; then closes that. */
  public void asOther(Scenario.Script script) throws Exception {
    stage.asOther(script);
  }

  /** Runs code outside any operation, once this turn's is closed and before probes are awaited. */
  public void afterwards(Body action) {
    stage.afterTurn(action);
  }

  /**
   * Has another operation block one of an executor's threads until this turn's operation is closed,
   * so that a single-threaded executor queues what it is given next.
   */
  public void occupy(Executor executor) throws Exception {
    CountDownLatch started = new CountDownLatch(1);
    CountDownLatch released = new CountDownLatch(1);
    afterwards(released::countDown);
    asOther(
        other ->
            executor.execute(
                () -> {
                  started.countDown();
                  Waits.opens(released, Waits.PATIENCE);
                }));
    Waits.await(started);
  }

  /** Returns the task as the subject's users would hand it off; for Ambit, the task itself. */
  public Runnable wrap(Runnable task) {
    return stage.subject().wrap(task);
  }

  /** As {@link #probe()}, for the body of a function or a listener that a user could wrap. */
  public WrappedProbe callback() {
    return callback(1);
  }

  /** As {@link #callback()}, for one that must run at least so many times. */
  public WrappedProbe callback(int times) {
    return new WrappedProbe(stage.subject().wrapFunction(probe(times)::pass));
  }

  /** As {@link #callback()}, for a {@link #heldProbe()}. */
  public WrappedProbe heldCallback() {
    return new WrappedProbe(stage.subject().wrapFunction(heldProbe()::pass));
  }

  /** A probe inside the subject's wrapper for functions. Ambit has no such wrapper. */
  public static final class WrappedProbe {
    private final Function<Boolean, Boolean> probe;

    private WrappedProbe(Function<Boolean, Boolean> probe) {
      this.probe = probe;
    }

    public void run() {
      Boolean unused = probe.apply(true);
    }

    /** Runs the probe and returns the argument. */
    public <T extends @Nullable Object> T pass(T value) {
      run();
      return value;
    }
  }
}
