package dev.ambit.engine.operations;

import dev.ambit.engine.frames.ChangeListeners;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Bills operations for what their threads use. Each time that a thread moves from one operation to
 * another, it reads its own counters and adds their growth to the one that it leaves. The counters
 * come from the caller, since {@code java.base} has none.
 */
public final class Meter {
  private static final Tally.Sum NOTHING = new Tally.Sum(0, 0, 0, 0);

  /** Everyone who wants metering. Guarded by the class's lock. */
  private static final List<Counters> USERS = new ArrayList<>();

  private static @Nullable Runnable stopListening;

  /** The first user's, or null while there is none. */
  private static volatile @Nullable Counters counters;

  /** Each gives the calling thread's total, or always the same number if it has none. */
  private static final class Counters implements BiConsumer<Object, Object> {
    // What a thread's marks hold: whose stay they began, and its counters at that moment.
    private static final int OWNER = 0;
    private static final int CPU = 1;
    private static final int BYTES = 2;

    private final LongSupplier cpuNanos;
    private final LongSupplier bytes;

    @SuppressWarnings("ThreadLocalUsage") // Marks from an earlier spell of metering must not count.
    private final ThreadLocal<long[]> marks = ThreadLocal.withInitial(() -> new long[3]);

    Counters(LongSupplier cpuNanos, LongSupplier bytes) {
      this.cpuNanos = cpuNanos;
      this.bytes = bytes;
    }

    @Override
    public void accept(Object entered, Object left) {
      OperationState from = ((ScopeState) left).operation();
      OperationState to = ((ScopeState) entered).operation();
      if (from != to) {
        move(from, to);
      }
    }

    void move(@Nullable OperationState from, @Nullable OperationState to) {
      long[] mark = marks.get();
      long cpu = cpuNanos.getAsLong();
      long allocated = bytes.getAsLong();
      if (from != null && mark[OWNER] == from.extras().id) {
        long spent = Math.max(0, cpu - mark[CPU]);
        from.extras().tally().addStay(spent, Math.max(0, allocated - mark[BYTES]));
      }
      mark[OWNER] = to == null ? 0 : to.extras().id;
      mark[CPU] = cpu;
      mark[BYTES] = allocated;
    }
  }

  private Meter() {}

  /** Turns metering on, and returns what withdraws the request. */
  public static synchronized Runnable start(LongSupplier cpuNanos, LongSupplier bytes) {
    Counters user = new Counters(cpuNanos, bytes);
    USERS.add(user);
    useFirst();
    return () -> stop(user);
  }

  private static synchronized void stop(Counters user) {
    USERS.remove(user);
    useFirst();
  }

  private static void useFirst() {
    Counters first = USERS.isEmpty() ? null : USERS.get(0);
    if (first != counters) {
      if (stopListening != null) {
        stopListening.run();
      }
      counters = first;
      stopListening = first == null ? null : ChangeListeners.add(first);
    }
  }

  private static boolean isOn() {
    return counters != null;
  }

  /** Counts a task that is being queued, if metering is on, and returns whether it did. */
  public static boolean queued(Frame frame) {
    OperationState operation = isOn() ? frame.scope.operation() : null;
    if (operation != null) {
      operation.extras().tally().addWaiting(1);
    }
    return operation != null;
  }

  /** For a task that {@link #queued} counted, even if metering has stopped since. */
  public static void leftQueue(Frame frame) {
    Objects.requireNonNull(frame.scope.operation()).extras().tally().addWaiting(-1);
  }

  public static void taskBegins(Frame frame) {
    OperationState operation = isOn() ? frame.scope.operation() : null;
    if (operation != null) {
      operation.extras().tally().addTask();
    }
  }

  /** Returns what an operation has used, with the calling thread's present stay in it. */
  public static Tally.Sum read(OperationState operation) {
    Counters inUse = counters;
    if (inUse != null && ScopeState.current().operation() == operation) {
      inUse.move(operation, operation);
    }
    Extras extras = operation.extrasIfAny();
    return extras == null ? NOTHING : extras.tally().sum();
  }
}
