package dev.ambit;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TaskLocalTest extends CoreFixture {
  private final TaskLocal<String> tag = new TaskLocal<>();

  @AfterEach
  void clearTheRootsValue() {
    tag.remove();
  }

  private void note() {
    events.add(String.valueOf(tag.get()));
  }

  @Test
  void inTheRootItIsAThreadLocal() throws Exception {
    ExecutorService pool = Scope.propagating(owned(Executors.newSingleThreadExecutor()));
    tag.set("mine");

    pool.submit(this::note).get();
    pool.submit(() -> tag.set("the worker's")).get();
    pool.submit(this::note).get();
    note();
    ROOT.bind(() -> tag.set("not undone")).run();
    note();

    assertThat(events).containsExactly("null", "the worker's", "mine", "not undone");
  }

  @Test
  void aHandOffCapturesTheValuesOfThatMoment() {
    a.run(
        () -> {
          tag.set("captured");
          Runnable task =
              a.bind(
                  () -> {
                    note();
                    tag.set("the task's");
                  });
          tag.set("later");
          task.run();
          task.run();
          note();
        });

    assertThat(events).containsExactly("captured", "captured", "later");
  }

  @Test
  void writesInPlaceNeverReachWhatWasCaptured() {
    Random random = new Random(19);
    for (int count : new int[] {1, 5, 12, 200}) {
      ROOT.run(() -> writeAndCapture(random, count, false));
      new Scope().run(() -> writeAndCapture(random, count, true));
    }
  }

  private static void writeAndCapture(Random random, int count, boolean binds) {
    List<TaskLocal<Integer>> variables =
        Stream.generate(TaskLocal<Integer>::new).limit(count).toList();
    Integer[] values = new Integer[count];
    List<Runnable> checks = new ArrayList<>();
    for (int step = 0; step < 2_000; step++) {
      int index = random.nextInt(count);
      values[index] = random.nextInt(5) == 0 ? null : step;
      variables.get(index).set(values[index]);
      if (random.nextInt(8) == 0) {
        Integer[] then = values.clone();
        Runnable check =
            () -> {
              assertThat(variables).map(TaskLocal::get).containsExactly(then);
              variables.forEach(variable -> variable.set(-1));
            };
        Scope scope = binds && random.nextBoolean() ? Scope.getCurrent() : new Scope();
        checks.add(scope.bind(check));
      }
    }
    checks.forEach(Runnable::run);
    assertThat(variables).map(TaskLocal::get).containsExactly(values);
    variables.forEach(TaskLocal::remove);
  }

  @Test
  void repeatedWritesAllocateNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    TaskLocal<String> other = new TaskLocal<>();
    a.run(
        () -> {
          long before = threads.getCurrentThreadAllocatedBytes();
          for (int i = 0; i < 100_000; i++) {
            tag.set("one");
            other.set("two");
            tag.remove();
          }
          assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000);
        });
  }

  @Test
  void siblingTasksEachKeepTheirOwnValue() throws Exception {
    ExecutorService pool = Scope.propagating(owned(Executors.newFixedThreadPool(2)));
    CyclicBarrier bothWritten = new CyclicBarrier(2);
    Function<String, Callable<String>> writing =
        value ->
            () -> {
              tag.set(value);
              bothWritten.await();
              return tag.get();
            };

    List<Future<String>> read =
        a.call(() -> pool.invokeAll(List.of(writing.apply("left"), writing.apply("right"))));

    assertThat(List.of(read.get(0).get(), read.get(1).get())).containsExactly("left", "right");
  }

  @Test
  void aWorkerNeitherShowsItsOwnValuesNorKeepsATasks() throws Exception {
    ExecutorService pool = Scope.propagating(owned(Executors.newSingleThreadExecutor()));
    TaskLocal<String> brought = new TaskLocal<>();
    pool.submit(() -> tag.set("the worker's")).get();

    a.call(
        () -> {
          brought.set("brought");
          return pool.submit(this::note).get();
        });
    pool.submit(this::note).get();

    assertThat(events).containsExactly("null", "the worker's");
    assertThat(pool.submit(brought::get).get()).isNull();
  }

  @Test
  void aNewScopeStartsWithItsCreatorsValues() {
    tag.set("the root's");
    Scope first = new Scope();
    tag.set("changed");
    Scope second =
        first.call(
            () -> {
              tag.set("the first's");
              return new Scope();
            });

    first.run(this::note);
    second.run(this::note);

    assertThat(events).containsExactly("the root's", "the first's");
  }

  @Test
  void enteringFromOutsideNeverBringsTheCallersValues() {
    a.run(
        () -> {
          tag.set("a's");
          b.run(this::note);
          b.bind(this::note).run();
          ROOT.run(this::note);
          b.run(() -> tag.set("b's"));
          try (Scope.Entry entry = b.enter()) {
            note();
            tag.set("b's");
          }
          note();
        });

    assertThat(events).containsExactly("null", "null", "null", "null", "a's");
  }

  @Test
  void runningTheCurrentScopeKeepsTheCurrentValues() {
    a.run(
        () -> {
          tag.set("outer");
          a.run(this::note);
          a.run(() -> tag.set("inner"));
          note();
          tag.remove();
          note();
        });

    assertThat(events).containsExactly("outer", "inner", "null");
  }

  @Test
  void manyVariablesAgreeWithAMap() {
    Random random = new Random(1);
    List<TaskLocal<Integer>> locals = Stream.generate(TaskLocal<Integer>::new).limit(70).toList();
    Map<TaskLocal<Integer>, Integer> model = new HashMap<>();

    a.run(
        () -> {
          for (int step = 0; step < 2000; step++) {
            TaskLocal<Integer> local = locals.get(random.nextInt(locals.size()));
            Integer value = random.nextBoolean() ? step : null;
            local.set(value);
            model.put(local, value);
            assertThat(locals).allMatch(each -> Objects.equals(each.get(), model.get(each)));
          }
        });
  }
}
