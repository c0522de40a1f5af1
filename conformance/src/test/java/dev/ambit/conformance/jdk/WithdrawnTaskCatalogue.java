package dev.ambit.conformance.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Tasks that are taken out of a {@link ThreadPoolExecutor} unrun. Each must let go of its
 * operation, and leave nothing behind that the next submission of the same object could pick up.
 */
public final class WithdrawnTaskCatalogue implements Catalogue {
  private static Map<String, BiConsumer<ThreadPoolExecutor, Runnable>> removals() {
    Map<String, BiConsumer<ThreadPoolExecutor, Runnable>> ways = new TreeMap<>();
    ways.put("the pool's remove", ThreadPoolExecutor::remove);
    ways.put("the queue's remove", (pool, task) -> pool.getQueue().remove(task));
    ways.put("poll", (pool, task) -> pool.getQueue().poll());
    ways.put("clear", (pool, task) -> pool.getQueue().clear());
    ways.put("drainTo", (pool, task) -> pool.getQueue().drainTo(new ArrayList<>()));
    ways.put("removeIf", (pool, task) -> pool.getQueue().removeIf(any -> true));
    ways.put(
        "an iterator",
        (pool, task) -> {
          Iterator<Runnable> tasks = pool.getQueue().iterator();
          tasks.next();
          tasks.remove();
        });
    return ways;
  }

  @Override
  public void addTo(Scenarios scenarios) {
    Queues.all().forEach((name, queue) -> addQueue(scenarios, name, queue));
  }

  private static void addQueue(
      Scenarios scenarios, String name, Supplier<BlockingQueue<Runnable>> queue) {
    removals()
        .forEach(
            (way, removal) ->
                scenarios.add(
                    name + ": submitted again after " + way,
                    stage -> {
                      ThreadPoolExecutor pool = Queues.pool(stage, 1, queue.get());
                      SharedTask task = new SharedTask(stage);
                      return turn -> {
                        turn.occupy(pool);
                        turn.asOther(other -> pool.execute(task));
                        removal.accept(pool, task);
                        assertThat(pool.getQueue()).isEmpty();
                        stage.subject().wrap(pool).execute(task.onceFor(turn));
                      };
                    }));
    scenarios.add(
        name + ": cancelled and left in the queue",
        stage ->
            turn -> {
              ThreadPoolExecutor pool = stuck(stage, queue.get());
              assertThat(stage.keep(pool.submit(() -> {})).cancel(false)).isTrue();
            });
    scenarios.add(
        name + ": removed by the pool, and never submitted again",
        stage ->
            turn -> {
              ThreadPoolExecutor pool = stuck(stage, queue.get());
              Runnable task = stage.keep(new SharedTask(stage));
              pool.execute(task);
              assertThat(pool.remove(task)).isTrue();
            });
    scenarios.add(
        name + ": cleared, and never submitted again",
        stage ->
            turn -> {
              ThreadPoolExecutor pool = stuck(stage, queue.get());
              pool.execute(stage.keep(new SharedTask(stage)));
              stage.keep(pool.submit(() -> {}));
              pool.getQueue().clear();
            });
    scenarios.add(
        name + ": drained by shutdownNow, then run by another operation",
        stage ->
            turn -> {
              ThreadPoolExecutor pool = stuck(stage, queue.get());
              SharedTask task = new SharedTask(stage);
              pool.execute(task);
              Object future = pool.submit(() -> {});
              List<Object> drained = stage.keep(List.copyOf(pool.shutdownNow()));
              assertThat(drained).containsExactlyInAnyOrder(task, future);
              turn.asOther(other -> task.onceFor(other).run());
            });
  }

  /** Returns a pool that can get no thread, so that its tasks stay in the queue. */
  private static ThreadPoolExecutor stuck(Stage stage, BlockingQueue<Runnable> queue) {
    ThreadPoolExecutor pool = Queues.pool(stage, 1, queue);
    pool.setThreadFactory(worker -> null);
    return pool;
  }
}
