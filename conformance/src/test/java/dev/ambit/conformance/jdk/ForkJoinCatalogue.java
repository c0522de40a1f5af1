package dev.ambit.conformance.jdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import dev.ambit.conformance.harness.Waits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CountedCompleter;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@link ForkJoinPool}, and the parallel operations built on it. */
@SuppressWarnings("serial")
public final class ForkJoinCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    addPool(scenarios, "the common pool", ForkJoinPool::commonPool);
    addPool(scenarios, "a custom pool", () -> new ForkJoinPool(2));
    addQueued(scenarios);
    scenarios.add("a parallel stream", stage -> turn -> inParallel(turn.wrap(turn.probe(64))));
    scenarios.add(
        "a parallel stream in a custom pool",
        stage -> {
          ExecutorService pool = stage.executor(new ForkJoinPool(3));
          return turn -> {
            Runnable probe = turn.wrap(turn.probe(64));
            Waits.await(pool.submit(() -> inParallel(probe)));
          };
        });
    scenarios.add(
        "a parallel stream built by another operation",
        stage ->
            turn -> {
              List<Stream<Integer>> built = new ArrayList<>();
              Runnable element = onTwoThreads(turn.wrap(turn.probe(64)));
              turn.asOther(
                  other ->
                      built.add(
                          IntStream.range(0, 64).boxed().parallel().peek(n -> element.run())));
              assertThat(built.get(0).sorted().toList()).hasSize(64);
            });
    scenarios.add(
        "bulk operations on maps and arrays",
        stage ->
            turn -> {
              ConcurrentHashMap<Integer, Integer> map = new ConcurrentHashMap<>();
              IntStream.range(0, 64).forEach(n -> map.put(n, n));
              Runnable entry = onTwoThreads(turn.wrap(turn.probe(64)));
              map.forEach(1, (key, value) -> entry.run());
              WrappedProbe element = turn.callback(64);
              Arrays.parallelSetAll(new Integer[64], element::pass);
            });
    scenarios.add(
        "the pool's handler of a task that throws",
        stage -> {
          Queue<Probe> handled = new ConcurrentLinkedQueue<>();
          ExecutorService pool =
              stage.executor(
                  new ForkJoinPool(
                      1,
                      ForkJoinPool.defaultForkJoinWorkerThreadFactory,
                      (worker, failure) -> handled.remove().run(),
                      false));
          return turn -> {
            handled.add(turn.probe());
            pool.execute(ThreadCatalogue::fail);
          };
        });
    scenarios.add(
        "a task serialises as it does without an operation",
        stage -> {
          byte[] expected = serialised(ForkJoinTask.adapt((Runnable & Serializable) Thread::yield));
          return turn ->
              assertThat(serialised(ForkJoinTask.adapt((Runnable & Serializable) Thread::yield)))
                  .hasSameSizeAs(expected);
        });
  }

  private static byte[] serialised(Object task) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(task);
    }
    return bytes.toByteArray();
  }

  private static void addPool(Scenarios scenarios, String name, Supplier<ForkJoinPool> factory) {
    scenarios.add(
        name + ": every way to submit",
        stage -> {
          ExecutorService pool = stage.executor(factory.get());
          return turn -> ThreadPoolCatalogue.submitInEveryWay(stage, turn, pool);
        });
    scenarios.add(
        name + ": a forked task that is stolen",
        stage -> {
          ForkJoinPool pool = owned(stage, factory.get());
          return turn -> {
            Runnable half = onTwoThreads(turn.wrap(turn.probe(2)));
            ForkJoinTask<?> whole =
                action(
                    () ->
                        ForkJoinTask.invokeAll(stage.keep(action(half)), stage.keep(action(half))));
            if (pool.getParallelism() > 1) {
              pool.execute(whole);
            } else {
              whole.invoke();
            }
          };
        });
    scenarios.add(
        name + ": a task made by one operation and submitted by another",
        stage -> {
          ForkJoinPool pool = owned(stage, factory.get());
          return turn -> {
            Runnable probe = turn.wrap(turn.probe());
            List<ForkJoinTask<?>> made = stage.keep(new ArrayList<>());
            turn.asOther(other -> made.add(action(probe)));
            pool.execute(made.get(0));
          };
        });
    scenarios.add(
        name + ": one task, reinitialised for each operation",
        stage -> {
          ForkJoinPool pool = owned(stage, factory.get());
          SharedTask shared = new SharedTask(stage);
          ForkJoinTask<?> task = action(shared);
          return turn -> {
            shared.onceFor(turn);
            task.reinitialize();
            pool.invoke(task);
          };
        });
    scenarios.add(
        name + ": a CountedCompleter",
        stage -> {
          ForkJoinPool pool = owned(stage, factory.get());
          return turn -> pool.execute(stage.keep(new Completer(null, 3, turn.wrap(turn.probe(8)))));
        });
  }

  private static void addQueued(Scenarios scenarios) {
    scenarios.add(
        "a queued task holds its operation",
        stage -> {
          ForkJoinPool raw = new ForkJoinPool(1);
          ExecutorService pool = stage.executor(raw);
          return turn -> {
            turn.occupy(pool);
            pool.execute(turn.heldProbe());
            turn.asOther(
                other -> {
                  Runnable forked = other.wrap(other.heldProbe());
                  raw.execute(action(() -> stage.keep(action(forked).fork())));
                });
          };
        });
    scenarios.add(
        "a join that runs another operation's task",
        stage -> {
          ForkJoinPool pool = owned(stage, new ForkJoinPool(1));
          return turn -> {
            WrappedProbe after = turn.callback();
            CompletableFuture<ForkJoinTask<?>> foreign = new CompletableFuture<>();
            CountDownLatch queued = new CountDownLatch(1);
            pool.execute(
                () -> {
                  Waits.await(queued);
                  ForkJoinTask.helpQuiesce();
                  foreign.join().join();
                  after.run();
                });
            turn.asOther(other -> foreign.complete(pool.submit(action(other.wrap(other.probe())))));
            queued.countDown();
          };
        });
    addWithdrawal(scenarios, "cancel", (pool, task) -> task.cancel(false));
    addWithdrawal(scenarios, "being completed by hand", (pool, task) -> task.complete(null));
    addWithdrawal(scenarios, "quietlyComplete", (pool, task) -> task.quietlyComplete());
    addWithdrawal(scenarios, "being invoked directly", (pool, task) -> task.invoke());
    scenarios.add(
        "a queued task keeps nothing after shutdownNow",
        stage ->
            turn -> {
              ForkJoinPool pool = owned(stage, new ForkJoinPool(1));
              turn.occupy(pool);
              stage.keep(pool.submit(action(() -> {})));
              pool.shutdownNow();
            });
    addWithdrawal(
        scenarios,
        "completeExceptionally",
        (pool, task) -> task.completeExceptionally(new IOException()));
    scenarios.add(
        "a task that drainTasksTo takes out lets go",
        stage ->
            turn -> {
              Threadless pool = owned(stage, new Threadless());
              pool.execute(action(() -> {}));
              pool.drain();
            });
    scenarios.add(
        "a task keeps nothing after tryUnfork",
        stage -> {
          ForkJoinPool pool = owned(stage, new ForkJoinPool(1));
          return turn ->
              assertThat(
                      Waits.await(
                          pool.submit(() -> stage.keep(action(() -> {})).fork().tryUnfork())))
                  .isTrue();
        });
    scenarios.add(
        "a task keeps nothing after failing or being rejected",
        stage -> {
          ForkJoinPool pool = owned(stage, new ForkJoinPool(1));
          ForkJoinPool closed = new ForkJoinPool(1);
          closed.shutdown();
          return turn -> {
            assertThatThrownBy(() -> pool.invoke(stage.keep(action(ThreadCatalogue::fail))))
                .isInstanceOf(UnsupportedOperationException.class);
            assertThatThrownBy(() -> closed.execute(stage.keep(action(() -> {}))))
                .isInstanceOf(RejectedExecutionException.class);
          };
        });
  }

  private static void addWithdrawal(
      Scenarios scenarios, String way, BiConsumer<Threadless, ForkJoinTask<?>> withdraw) {
    scenarios.add(
        "a queued task keeps nothing after " + way,
        stage ->
            turn -> {
              Threadless pool = owned(stage, new Threadless());
              withdraw.accept(pool, stage.keep(pool.submit(action(() -> {}))));
            });
  }

  private static <P extends ForkJoinPool> P owned(Stage stage, P pool) {
    stage.atEnd(pool::shutdownNow);
    return pool;
  }

  private static void inParallel(Runnable probe) {
    Runnable element = onTwoThreads(probe);
    IntStream.range(0, 64).parallel().forEach(n -> element.run());
  }

  /** Returns a task that waits until two threads are running it, so that some work is stolen. */
  private static Runnable onTwoThreads(Runnable probe) {
    CountDownLatch two = new CountDownLatch(2);
    return () -> {
      two.countDown();
      awaitManaged(two);
      probe.run();
    };
  }

  /** A pool promises another thread for queued work only if it is told that this one blocks. */
  private static void awaitManaged(CountDownLatch latch) {
    try {
      ForkJoinPool.managedBlock(
          new ForkJoinPool.ManagedBlocker() {
            @Override
            public boolean block() {
              Waits.await(latch);
              return true;
            }

            @Override
            public boolean isReleasable() {
              return latch.getCount() == 0;
            }
          });
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static ForkJoinTask<Void> action(Runnable body) {
    return new RecursiveAction() {
      @Override
      protected void compute() {
        body.run();
      }
    };
  }

  /** A pool that can get no thread, so that its tasks stay queued. */
  private static final class Threadless extends ForkJoinPool {
    Threadless() {
      super(1, pool -> null, null, false);
    }

    void drain() {
      drainTasksTo(new ArrayList<>());
    }
  }

  private static final class Completer extends CountedCompleter<Void> {
    private final int depth;
    private final Runnable probe;

    Completer(Completer parent, int depth, Runnable probe) {
      super(parent);
      this.depth = depth;
      this.probe = probe;
    }

    @Override
    public void compute() {
      probe.run();
      if (depth > 0) {
        addToPendingCount(1);
        new Completer(this, depth - 1, probe).fork();
      }
      tryComplete();
    }

    @Override
    public void onCompletion(CountedCompleter<?> caller) {
      probe.run();
    }
  }
}
