package dev.ambit.engine.operations;

import dev.ambit.engine.support.Alarm;
import dev.ambit.engine.support.Chain;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The operations that have not ended. They are held weakly, so one that its owner forgot is not
 * kept. One timer, which runs only while some operation is closed but held, finds those that
 * linger.
 */
public final class LiveOperations {
  private static final int STRIPES = 16;
  private static final long PATIENCE_NANOS =
      TimeUnit.SECONDS.toNanos(Long.getLong("ambit.lingerWarningSeconds", 60));

  private static final List<Chain<Member>> MEMBERS = stripes();
  private static final ReferenceQueue<OperationState> FORGOTTEN = new ReferenceQueue<>();
  private static final Alarm SWEEP = new Alarm(TimeUnit.SECONDS.toNanos(1), LiveOperations::sweep);
  private static final LongAdder STARTED = new LongAdder();
  private static final LongAdder ENDED = new LongAdder();

  /** Running it takes it off the list. */
  private static final class Member extends WeakReference<OperationState> implements Runnable {
    private final Chain<Member> stripe = MEMBERS.get(ThreadLocalRandom.current().nextInt(STRIPES));
    private Chain.@Nullable Link<Member> link;

    Member(OperationState operation) {
      super(operation, FORGOTTEN);
    }

    @Override
    public void run() {
      stripe.remove(Objects.requireNonNull(link));
    }
  }

  private LiveOperations() {}

  private static List<Chain<Member>> stripes() {
    List<Chain<Member>> stripes = new ArrayList<>();
    for (int i = 0; i < STRIPES; i++) {
      stripes.add(new Chain<>());
    }
    return stripes;
  }

  /** Adds an operation, and returns its removal. */
  static Runnable add(OperationState operation) {
    for (Reference<?> forgotten; (forgotten = FORGOTTEN.poll()) != null; ) {
      ((Member) forgotten).run();
    }
    STARTED.increment();
    Member member = new Member(operation);
    member.link = member.stripe.add(member);
    return member;
  }

  static void countEnd() {
    ENDED.increment();
  }

  public static long startedCount() {
    return STARTED.sum();
  }

  public static long endedCount() {
    return ENDED.sum();
  }

  /** Returns the operations that have not ended, in no order. */
  public static List<OperationState> snapshot() {
    List<OperationState> live = new ArrayList<>();
    for (Chain<Member> stripe : MEMBERS) {
      for (Member member : stripe.snapshot()) {
        OperationState operation = member.get();
        if (operation != null) {
          live.add(operation);
        }
      }
    }
    return live;
  }

  static void watchForLingering() {
    SWEEP.set();
  }

  private static void sweep() {
    for (OperationState operation : snapshot()) {
      if (operation.warnIfLingering(PATIENCE_NANOS)) {
        watchForLingering();
      }
    }
  }
}
