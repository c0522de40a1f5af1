package dev.ambit.stress.races;

import dev.ambit.Scope;
import dev.ambit.testing.OverridingQueue;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/**
 * Races on the ledger that the agent keeps beside a pool's queue, where the queue's insides are
 * unknown. Scopes A and B submit one task object. Each outcome lists where it ran; R is the root.
 */
public final class LedgerRaces {
  private LedgerRaces() {}

  /** A pool whose one worker is run by hand, and stops when it finds the queue empty. */
  private static final class Pool {
    private static final Scope A = new Scope();
    private static final Scope B = new Scope();

    private final Queue<Runnable> workers = new ConcurrentLinkedQueue<>();
    private final Queue<String> runs = new ConcurrentLinkedQueue<>();
    final Runnable task =
        () ->
            runs.add(Scope.getCurrent().equals(A) ? "A" : Scope.getCurrent().equals(B) ? "B" : "R");
    final ThreadPoolExecutor executor;

    Pool(int capacity) {
      BlockingQueue<Runnable> queue = new OverridingQueue(capacity);
      executor =
          new ThreadPoolExecutor(
              0, 1, 0, TimeUnit.SECONDS, queue, this::keep, new ThreadPoolExecutor.DiscardPolicy());
      executor.execute(() -> {});
      executor.getQueue().clear();
    }

    /** Keeps the worker, and gives the pool a thread that does nothing. */
    private Thread keep(Runnable worker) {
      workers.add(worker);
      return new Thread(() -> {});
    }

    void submit(Scope scope) {
      scope.run(() -> executor.execute(task));
    }

    void work() {
      for (Runnable worker; (worker = workers.poll()) != null; ) {
        worker.run();
      }
    }

    String finish() {
      work();
      return runs.stream().sorted().collect(Collectors.joining());
    }
  }

  /** Two scopes submit at once, and the second goes on to work the queue. */
  @JCStressTest
  @Outcome(id = "AB", expect = Expect.ACCEPTABLE, desc = "Each ran once, as itself")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class TwoSubmitters {
    private final Pool pool = new Pool(2);

    @Actor
    public void first() {
      pool.submit(Pool.A);
    }

    @Actor
    public void second() {
      pool.submit(Pool.B);
      pool.work();
    }

    @Arbiter
    public void judge(L_Result result) {
      result.r1 = pool.finish();
    }
  }

  /** A's submission may leave the queue unseen before B's, while a worker takes. */
  @JCStressTest
  @Outcome(
      id = {"B", "AB"},
      expect = Expect.ACCEPTABLE,
      desc = "B's ran as B")
  @Outcome(
      id = {"R", "AR", "BR"},
      expect = Expect.ACCEPTABLE_INTERESTING,
      desc = "In doubt, the root")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class Cleared {
    private final Pool pool = new Pool(2);

    @Actor
    public void submitters() {
      pool.submit(Pool.A);
      pool.executor.getQueue().clear();
      pool.submit(Pool.B);
    }

    @Actor
    public void worker() {
      pool.work();
    }

    @Arbiter
    public void judge(L_Result result) {
      result.r1 = pool.finish();
    }
  }

  /** B's offer races with the take that makes room for it, and may be refused. */
  @JCStressTest
  @Outcome(
      id = {"A", "AB"},
      expect = Expect.ACCEPTABLE,
      desc = "A refused offer lent nothing")
  @Outcome(expect = Expect.FORBIDDEN)
  @State
  public static class Refused {
    private final Pool pool = new Pool(1);

    public Refused() {
      pool.submit(Pool.A);
    }

    @Actor
    public void submitter() {
      pool.submit(Pool.B);
    }

    @Actor
    public void worker() {
      pool.work();
    }

    @Arbiter
    public void judge(L_Result result) {
      result.r1 = pool.finish();
    }
  }
}
