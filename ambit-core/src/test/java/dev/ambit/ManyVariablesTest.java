package dev.ambit;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.ambit.testing.Gc;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Costs do not depend on how many variables there are, or on how much they were used. */
class ManyVariablesTest extends CoreFixture {
  private static long allocatedBy(Runnable body) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    body.run();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  @Test
  void aWriteAmongTwentyThousandValuesCopiesFewOfThem() {
    List<TaskLocal<String>> tasks = Stream.generate(TaskLocal<String>::new).limit(20_000).toList();
    List<ScopeLocal<String>> inherited =
        Stream.generate(ScopeLocal::<String>inheritable).limit(20_000).toList();

    // Copying the whole table would average more than 100 KB.
    assertThat(a.call(() -> allocatedBy(() -> tasks.forEach(each -> each.set("")))) / 20_000)
        .isLessThan(2_000);
    assertThat(a.call(() -> allocatedBy(() -> inherited.forEach(each -> each.set("")))) / 20_000)
        .isLessThan(2_000);
    assertThat(inherited).allMatch(each -> "".equals(each.get(a)));
  }

  @Test
  void randomWritesToManyTaskValuesLeaveEarlierCapturesAlone() {
    List<TaskLocal<Integer>> locals = Stream.generate(TaskLocal<Integer>::new).limit(1500).toList();
    Integer[] expected = new Integer[locals.size()];
    Random random = new Random(1);
    a.run(
        () -> {
          for (int removalsInTen : new int[] {0, 2, 5, 10, 10, 10, 1}) {
            List<Integer> before = Arrays.asList(expected.clone());
            Scope captured = new Scope();
            for (int write = 0; write < 6000; write++) {
              int index = random.nextInt(expected.length);
              expected[index] = random.nextInt(10) < removalsInTen ? null : (Integer) write;
              locals.get(index).set(expected[index]);
            }
            assertThat(locals.stream().map(TaskLocal::get).toArray()).isEqualTo(expected);
            assertThat(captured.call(() -> locals.stream().map(TaskLocal::get).toList()))
                .isEqualTo(before);
          }
        });
  }

  @Test
  void aWellUsedVariableKeepsNothingOfItsPastValues() {
    long before = usedHeap();
    List<ScopeLocal<String>> locals = Stream.generate(ScopeLocal<String>::new).limit(100).toList();
    for (int i = 0; i < 5000; i++) {
      new Scope().run(() -> locals.forEach(each -> each.set("")));
    }

    // A reference to each of the first 4,096 values would take over 12 MB.
    assertThat(Gc.collectUntil(() -> usedHeap() - before < 2 << 20, Duration.ofSeconds(30)))
        .isTrue();
    assertThat(locals).allMatch(each -> each.get(a) == null);
  }
}
