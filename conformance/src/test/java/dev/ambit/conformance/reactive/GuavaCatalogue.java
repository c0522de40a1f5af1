package dev.ambit.conformance.reactive;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.ListenableFutureTask;
import com.google.common.util.concurrent.ListeningExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.SettableFuture;
import dev.ambit.Operation;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.conformance.reactive.TrampolineScenarios.Trampoline;
import dev.ambit.testing.Gc;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Guava's {@link ListenableFuture} and executors. */
public final class GuavaCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    for (boolean direct : new boolean[] {true, false}) {
      scenarios.add(
          "callbacks "
              + (direct ? "run directly" : "on a pool")
              + ", completed by another operation",
          stage -> {
            Executor executor =
                direct ? directExecutor() : stage.executor(Executors.newSingleThreadExecutor());
            return turn -> {
              SettableFuture<Integer> future = stage.keep(SettableFuture.create());
              future.addListener(turn.wrap(turn.probe()), executor);
              Futures.addCallback(future, callback(turn.wrap(turn.probe())), executor);
              turn.asOther(other -> future.addListener(other.wrap(other.probe()), executor));
              turn.asOther(
                  other -> {
                    future.set(1);
                    other.probe().run();
                  });
            };
          });
    }
    scenarios.add(
        "transform and catching",
        stage ->
            turn -> {
              SettableFuture<Integer> first = stage.keep(SettableFuture.create());
              SettableFuture<Integer> second = stage.keep(SettableFuture.create());
              WrappedProbe probe = turn.callback(2);
              ListenableFuture<Integer> chained =
                  Futures.transformAsync(first, value -> probe.pass(second), directExecutor());
              stage.keep(
                  Futures.catching(
                      chained, IllegalStateException.class, e -> probe.pass(0), directExecutor()));
              turn.asOther(other -> first.set(1));
              turn.asOther(other -> second.setException(new IllegalStateException()));
            });
    scenarios.add(
        "a long chain of delegating futures",
        stage ->
            turn -> {
              SettableFuture<Integer> first = SettableFuture.create();
              SettableFuture<Integer> last = first;
              for (int i = 0; i < 20_000; i++) {
                SettableFuture<Integer> next = SettableFuture.create();
                next.setFuture(last);
                last = next;
              }
              last.addListener(turn.wrap(turn.probe()), directExecutor());
              turn.asOther(other -> first.set(1));
            });
    scenarios.add(
        "a listener of a future task",
        stage ->
            turn -> {
              ListenableFutureTask<Integer> task = stage.keep(ListenableFutureTask.create(() -> 1));
              task.addListener(turn.wrap(turn.probe()), directExecutor());
              turn.asOther(other -> task.run());
            });
    scenarios.add(
        "a listening executor",
        stage -> {
          ListeningExecutorService pool =
              MoreExecutors.listeningDecorator(stage.executor(Executors.newSingleThreadExecutor()));
          return turn -> {
            turn.occupy(pool);
            stage
                .keep(pool.submit(turn.heldProbe()))
                .addListener(turn.wrap(turn.probe()), directExecutor());
          };
        });
    addSequentialExecutors(scenarios);
  }

  private static void addSequentialExecutors(Scenarios scenarios) {
    TrampolineScenarios.addTo(
        scenarios,
        "a sequential executor",
        pool -> {
          Executor sequential = MoreExecutors.newSequentialExecutor(pool);
          Runnable cannot = () -> {};
          return new Trampoline(
              task -> {
                sequential.execute(task);
                return cannot;
              },
              cannot);
        });
    scenarios.add(
        "a sequential executor that was once rejected, and then waits long for its pool",
        stage -> {
          AtomicBoolean full = new AtomicBoolean(true);
          Queue<Runnable> drains = new ConcurrentLinkedQueue<>();
          Executor sequential =
              MoreExecutors.newSequentialExecutor(
                  drain -> {
                    if (full.getAndSet(false)) {
                      throw new RejectedExecutionException();
                    }
                    drains.add(drain);
                  });
          assertThatThrownBy(() -> sequential.execute(() -> {}))
              .isInstanceOf(RejectedExecutionException.class);
          stage.afterAllTurns(
              () -> {
                // Long enough for the agent to look at the queue twice, and to leave it alone.
                Thread.sleep(300);
                drains.remove().run();
              });
          return turn -> sequential.execute(turn.wrap(turn.heldProbe()));
        });
    scenarios.add(
        "tasks behind an Error keep their scope for the next execute, but hold nothing",
        stage -> {
          Queue<Runnable> drains = new ConcurrentLinkedQueue<>();
          Executor sequential = MoreExecutors.newSequentialExecutor(drains::add);
          Queue<CompletableFuture<?>> ends = new ConcurrentLinkedQueue<>();
          sequential.execute(
              () -> {
                throw new InternalError();
              });
          stage.afterAllTurns(
              () -> {
                assertThatThrownBy(drains.remove()::run).isInstanceOf(InternalError.class);
                ends.forEach(Waits::await);
                sequential.execute(() -> {});
                drains.remove().run();
              });
          return turn -> {
            sequential.execute(turn.wrap(turn.probe()));
            noteEnd(ends);
          };
        });
    scenarios.add(
        "a sequential executor whose pool drops its task unseen holds nothing once it is collected",
        stage -> {
          Queue<CompletableFuture<?>> ends = new ConcurrentLinkedQueue<>();
          stage.afterAllTurns(
              () -> Gc.collectUntil(() -> ends.stream().allMatch(Future::isDone), Waits.PATIENCE));
          return turn -> {
            MoreExecutors.newSequentialExecutor(drain -> {}).execute(() -> {});
            noteEnd(ends);
          };
        });
    scenarios.add(
        "a task that a sequential executor rejects keeps nothing",
        stage -> {
          Executor sequential =
              MoreExecutors.newSequentialExecutor(
                  task -> {
                    throw new RejectedExecutionException();
                  });
          return turn -> {
            try {
              sequential.execute(() -> {});
              stage.check(false, "The task was accepted");
            } catch (RejectedExecutionException expected) {
              turn.probe().run();
            }
          };
        });
  }

  private static void noteEnd(Queue<CompletableFuture<?>> ends) {
    Operation.getCurrent().ifPresent(it -> ends.add(it.whenEnded().toCompletableFuture()));
  }

  private static FutureCallback<Integer> callback(Runnable onSuccess) {
    return new FutureCallback<>() {
      @Override
      public void onSuccess(Integer value) {
        onSuccess.run();
      }

      @Override
      public void onFailure(Throwable failure) {
        throw new AssertionError(failure);
      }
    };
  }
}
