package dev.ambit.demo;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Diagnostics;
import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;

/**
 * Runs 100,000 operations, each a random tree of tasks on the JDK's own executors, under the agent.
 * The seed fixes each tree, though not the order in which threads run it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for background work.
class ManyOperationsCases {
  private static final long SEED = Long.getLong("seed", 20_270_101);
  private static final int OPERATIONS = 100_000;

  /** Also the number of live operations, so that no task waits for a connection for ever. */
  private static final int CONNECTIONS = 16;

  private final ExecutorService fixed = Executors.newFixedThreadPool(3);
  private final ThreadPoolExecutor rejecting = tiny(new ThreadPoolExecutor.AbortPolicy());
  private final ThreadPoolExecutor discarding = tiny(new ThreadPoolExecutor.DiscardOldestPolicy());
  private final ExecutorService forkJoin = new ForkJoinPool(2);
  private final ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor();
  private final ScheduledExecutorService timers = Executors.newScheduledThreadPool(1);

  private final Queue<String> faults = new ConcurrentLinkedQueue<>();
  private final Map<String, LongAdder> seen = new ConcurrentHashMap<>();
  private final ScopeLocal<Job> currentJob = ScopeLocal.inheritable();
  private final ScopeLocal<Service> service = ScopeLocal.closing(() -> currentJob.get().open());
  private Database database;

  private static ThreadPoolExecutor tiny(RejectedExecutionHandler whenFull) {
    return new ThreadPoolExecutor(1, 1, 0, SECONDS, new ArrayBlockingQueue<>(1), whenFull);
  }

  @Test
  void closeEachServiceOnceAndNeverUnderAHolder() throws Exception {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          if (!(failure instanceof PlannedFailure)) {
            faults.add(failure.toString());
          }
        });
    SplittableRandom random = new SplittableRandom(SEED);
    Semaphore room = new Semaphore(CONNECTIONS);
    List<Job> jobs = new ArrayList<>();
    try (Database opened = new Database(CONNECTIONS)) {
      database = opened;
      for (int i = 0; i < OPERATIONS; i++) {
        assertThat(room.tryAcquire(60, SECONDS))
            .withFailMessage(() -> "Stuck: " + Diagnostics.liveOperations())
            .isTrue();
        try (Operation operation = Operation.start("job " + i)) {
          Job job = new Job(operation.name());
          jobs.add(job);
          operation.whenEnded().thenRun(room::release);
          operation
              .scope()
              .run(
                  () -> {
                    currentJob.set(job);
                    job.work(random.split(), 0);
                  });
        }
      }
      assertThat(room.tryAcquire(CONNECTIONS, 60, SECONDS))
          .withFailMessage(() -> "Stuck: " + Diagnostics.liveOperations())
          .isTrue();
      List.of(timers, fixed, rejecting, discarding, forkJoin, virtual)
          .forEach(ExecutorService::close);

      assertThat(faults.stream().limit(10)).as("faults with seed " + SEED).isEmpty();
      assertThat(jobs).hasSize(OPERATIONS);
      for (Job job : jobs) {
        assertThat(job.services).as(job.name).isNotEmpty().allMatch(it -> it.closes.get() == 1);
      }
      assertThat(seen)
          .containsOnlyKeys("task", "failed", "rejected", "task cancelled", "removed", "cancelled")
          .allSatisfy((kind, count) -> assertThat(count.sum()).as(kind).isGreaterThan(100));
      assertThat(database.borrowed()).isGreaterThan(OPERATIONS / 10);
      assertThat(database.poolState().getActiveConnections()).isZero();
      assertThat(database.poolState().getIdleConnections()).isEqualTo(CONNECTIONS);
      assertThat(Diagnostics.liveOperations()).isEmpty();
    }
  }

  private void count(String kind) {
    seen.computeIfAbsent(kind, absent -> new LongAdder()).increment();
  }

  @SuppressWarnings("serial")
  private static final class PlannedFailure extends RuntimeException {
    PlannedFailure() {
      super(null, null, false, false);
    }
  }

  private final class Service implements AutoCloseable {
    final AtomicInteger closes = new AtomicInteger();
    private final Job job;

    Service(Job job) {
      this.job = job;
    }

    @Override
    public void close() {
      closes.incrementAndGet();
      if (job.running.get() != 0) {
        faults.add(job.name + " was closed while a task ran");
      }
    }
  }

  private final class Job {
    final String name;
    final AtomicInteger running = new AtomicInteger();
    final Queue<Service> services = new ConcurrentLinkedQueue<>();

    Job(String name) {
      this.name = name;
    }

    Service open() {
      Service opened = new Service(this);
      services.add(opened);
      return opened;
    }

    /** One task. It never throws, and what goes wrong in it is a fault. */
    void work(SplittableRandom random, int depth) {
      running.incrementAndGet();
      count("task");
      try {
        Service mine = service.get();
        if (random.nextInt(8) == 0) {
          useConnection();
        }
        for (int children = random.nextInt(4 - depth); children > 0; children--) {
          handOff(random.split(), depth + 1);
        }
        if (random.nextInt(40) == 0) {
          Operation.getCurrent().orElseThrow().cancel();
          count("cancelled");
        }
        if (!equals(mine.job) || mine.closes.get() != 0) {
          faults.add(name + " used a closed service, or another job's");
        }
      } catch (RuntimeException | SQLException failure) {
        faults.add(name + ": " + failure);
      } finally {
        running.decrementAndGet();
      }
    }

    private void useConnection() throws SQLException {
      try (ResultSet one = database.query("SELECT 1")) {
        one.next();
      } catch (IllegalStateException failure) {
        // Cancelling interrupts, and the pool then refuses to lend.
        if (!(failure.getCause() instanceof SQLException refused
            && refused.getCause() instanceof InterruptedException)) {
          throw failure;
        }
      }
    }

    private void handOff(SplittableRandom random, int depth) {
      int route = random.nextInt(12);
      // Rarely where nothing catches it, because that costs a pool its thread.
      boolean fails = random.nextInt(route < 4 ? 100 : 8) == 0;
      Runnable task =
          () -> {
            work(random, depth);
            if (fails) {
              count("failed");
              throw new PlannedFailure();
            }
          };
      try {
        switch (route) {
          case 0 -> fixed.execute(task);
          case 1 -> rejecting.execute(task);
          case 2 -> discarding.execute(task);
          case 3 -> {
            rejecting.execute(task);
            if (rejecting.remove(task)) {
              count("removed");
            }
          }
          case 4 -> forkJoin.submit(task);
          case 5 -> virtual.submit(task);
          case 6 -> Thread.startVirtualThread(task);
          case 7, 8 -> {
            if ((route == 7 ? fixed : forkJoin).submit(task).cancel(true)) {
              count("task cancelled");
            }
          }
          case 9 -> CompletableFuture.runAsync(() -> {}, fixed).thenRunAsync(task, forkJoin);
          case 10 -> new Scope().run(() -> fixed.submit(task));
          default -> {
            CompletableFuture<Void> due = new CompletableFuture<>();
            Operation.getCurrent().orElseThrow().holdUntil(due.thenRun(task));
            Scope.getRootScope()
                .run(() -> timers.schedule(() -> due.complete(null), 20, MICROSECONDS));
          }
        }
      } catch (RejectedExecutionException full) {
        count("rejected");
      }
    }
  }
}
