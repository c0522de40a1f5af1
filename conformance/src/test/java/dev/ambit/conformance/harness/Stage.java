package dev.ambit.conformance.harness;

import dev.ambit.conformance.harness.Result.Fault;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Subject.Actor;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.ref.WeakReference;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One playing of a scenario: what it set up, its turns, and what went wrong. Thread-safe. */
public final class Stage {
  /** Makes names unique, so that what an earlier scenario left behind cannot pass for right. */
  private static final AtomicInteger SERIAL = new AtomicInteger();

  /** The operation whose own code the thread is running, whatever the subject believes. */
  private static final ThreadLocal<@Nullable String> ACTING = new ThreadLocal<>();

  /** What is left of an operation after its turn. */
  record Remains(String name, CountDownLatch ended, WeakReference<Object> identity) {}

  private final Subject subject;
  private final Queue<Probe> unawaited = new ConcurrentLinkedQueue<>();
  private final Queue<Body> afterTurn = new ConcurrentLinkedQueue<>();
  private final Queue<Body> afterAllTurns = new ConcurrentLinkedQueue<>();
  private final Deque<Body> cleanUps = new ConcurrentLinkedDeque<>();
  private final Queue<Object> kept = new ConcurrentLinkedQueue<>();
  private final Queue<Remains> remains = new ConcurrentLinkedQueue<>();
  private final Queue<Fault> faults = new ConcurrentLinkedQueue<>();
  private volatile boolean expectsRoot;

  Stage(Subject subject) {
    this.subject = subject;
  }

  public Subject subject() {
    return subject;
  }

  /** Shuts an executor down at the very end, and returns it as the subject's users would use it. */
  public ExecutorService executor(ExecutorService executor) {
    atEnd(executor::shutdownNow);
    return subject.wrap(executor);
  }

  /** As {@link #executor}, for a scheduler. */
  public ScheduledExecutorService scheduler(ScheduledExecutorService scheduler) {
    atEnd(scheduler::shutdownNow);
    return subject.wrap(scheduler);
  }

  /** Closes a resource at the very end, and returns it. */
  public <T extends AutoCloseable> T closing(T resource) {
    atEnd(resource::close);
    return resource;
  }

  /** Runs clean-up at the very end, newest first, after the check for retained operations. */
  public void atEnd(Body cleanUp) {
    cleanUps.addFirst(cleanUp);
  }

  /** Keeps an object, such as a finished future, reachable to the very end, and returns it. */
  public <T> T keep(T object) {
    // In a list, or a task that is only kept here would count as queued.
    kept.add(List.of(object));
    return object;
  }

  /** Returns a supplier that makes its one value on first use, which is inside operation A. */
  public <T> Supplier<T> lazy(Callable<T> factory) {
    // Not a FutureTask, which a subject may run as the operation that made it.
    return new Supplier<>() {
      private @Nullable T value;

      @Override
      public synchronized T get() {
        try {
          if (value == null) {
            value = factory.call();
          }
          return value;
        } catch (Exception e) {
          throw new AssertionError(e);
        }
      }
    };
  }

  /** Runs code after the third turn. Probes are then awaited only after it, not after each turn. */
  public void afterAllTurns(Body action) {
    afterAllTurns.add(action);
  }

  /** Runs code now, on this thread, as a new and unrelated operation; then closes that. */
  public void asOther(Script script) throws Exception {
    act("other", script);
  }

  /** Reports changed behaviour unless a condition holds. For threads that swallow exceptions. */
  public void check(boolean condition, String otherwise) {
    if (!condition) {
      fault(Outcome.CHANGED, otherwise);
    }
  }

  void play(Scenario scenario) {
    attempt(
        () -> {
          Script script = keep(scenario.setUp(this));
          takeTurn(() -> act("A", script));
          takeTurn(() -> act("B", script));
          takeTurn(() -> script.play(new Turn(this, null, null)));
          drain(afterAllTurns);
          drain(afterTurn);
          awaitProbes();
        });
    judge("the thread that played the scenario", null);
  }

  private void takeTurn(Body turn) throws Exception {
    try {
      turn.run();
    } finally {
      judge("the thread after a turn", null);
      drain(afterTurn);
    }
    if (afterAllTurns.isEmpty()) {
      awaitProbes();
    }
  }

  private void act(String role, Script script) throws Exception {
    String name = role + "#" + SERIAL.incrementAndGet();
    String outer = ACTING.get();
    Actor actor = subject.start(name);
    CountDownLatch ended = new CountDownLatch(1);
    actor.whenEnded().thenRun(ended::countDown);
    remains.add(new Remains(name, ended, new WeakReference<>(actor.identity())));
    Turn turn = new Turn(this, name, actor.hasEnd() ? ended : null);
    ACTING.set(name);
    try {
      actor.run(
          () -> {
            script.play(turn);
            judge("the end of the turn of " + name, name);
          });
    } finally {
      ACTING.set(outer);
      actor.close();
    }
  }

  private void awaitProbes() {
    for (Probe probe; (probe = unawaited.poll()) != null; ) {
      probe.await();
    }
  }

  private void drain(Queue<Body> actions) {
    for (Body action; (action = actions.poll()) != null; ) {
      attempt(action);
    }
  }

  private void attempt(Body body) {
    try {
      body.run();
    } catch (Throwable failure) {
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      fault(Outcome.CHANGED, trace.toString());
    }
  }

  /** Compares the operation that the calling code is in with the one that it should be in. */
  void judge(String what, @Nullable String expected) {
    String seen = subject.whoAmI();
    if (!Objects.equals(seen, expected)) {
      String detail =
          "%s ran as %s, not as %s, on %s"
              .formatted(
                  what,
                  Objects.toString(seen, "none"),
                  Objects.toString(expected, "none"),
                  Thread.currentThread());
      boolean inline = seen != null && seen.equals(ACTING.get());
      faults.add(new Fault(seen == null ? Outcome.LOST : Outcome.WRONG, inline, detail));
    }
  }

  void fault(Outcome outcome, String detail) {
    faults.add(new Fault(outcome, false, detail));
  }

  Probe watch(Probe probe) {
    unawaited.add(probe);
    return probe;
  }

  void afterTurn(Body action) {
    afterTurn.add(action);
  }

  void expectRoot() {
    expectsRoot = true;
  }

  List<Remains> remains() {
    return List.copyOf(remains);
  }

  void tearDown() {
    drain(cleanUps);
  }

  Result result(String catalogue, String scenario) {
    return new Result(
        subject.getClass().getSimpleName(), catalogue, scenario, expectsRoot, List.copyOf(faults));
  }
}
