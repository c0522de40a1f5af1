package dev.ambit.conformance.reactive;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;

import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.ListenableFutureTask;
import com.google.common.util.concurrent.ListeningExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.SettableFuture;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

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
              Probe probe = turn.probe(2);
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
    scenarios.add(
        "a sequential executor that operations share",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          Executor sequential = MoreExecutors.newSequentialExecutor(pool);
          return turn -> {
            turn.occupy(pool);
            turn.asOther(other -> sequential.execute(other.wrap(other.heldProbe())));
            sequential.execute(turn.wrap(turn.heldProbe()));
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
