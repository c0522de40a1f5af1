package dev.ambit.conformance.ambient;

import dev.ambit.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Runs code on threads of its own, and brings back its failures. */
final class Threads {
  /** One of several parties, which meet at a barrier so that they are sure to overlap. */
  interface Party {
    void play(int index, Runnable meet) throws Exception;
  }

  private Threads() {}

  static <T> T onNewThread(Callable<T> body) {
    return result(start(body));
  }

  static <T> Future<T> start(Callable<T> body) {
    FutureTask<T> task = new FutureTask<>(body);
    new Thread(task).start();
    return task;
  }

  static <T> T result(Future<T> future) {
    try {
      return future.get(60, TimeUnit.SECONDS);
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  static void together(int parties, Party party) {
    CyclicBarrier barrier = new CyclicBarrier(parties);
    List<Future<?>> all = new ArrayList<>();
    for (int i = 0; i < parties; i++) {
      int index = i;
      all.add(
          start(
              () -> {
                party.play(index, () -> await(barrier));
                return index;
              }));
    }
    all.forEach(Threads::result);
  }

  static void togetherInScopes(int parties, Party party) {
    together(
        parties,
        (index, meet) -> {
          try (Scope.Entry entry = new Scope().enter()) {
            party.play(index, meet);
          }
        });
  }

  private static void await(CyclicBarrier barrier) {
    try {
      barrier.await(50, TimeUnit.SECONDS);
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
