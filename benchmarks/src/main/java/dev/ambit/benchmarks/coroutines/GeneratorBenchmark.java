package dev.ambit.benchmarks.coroutines;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.coroutines.Generator;
import java.util.Iterator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * One element of the same endless sequence, taken in the root as a for-each loop would take it. All
 * but Kotlin's and the plain iterator switch into another scope and back.
 */
@State(org.openjdk.jmh.annotations.Scope.Thread)
public class GeneratorBenchmark {
  /** The sequence counts and masks, so that boxing allocates nothing. */
  static final int MASK = 127;

  private final Scope scope = new Scope();
  private final Operation operation = Operation.start("benchmark");

  private final Iterator<Integer> plain = new Counter();
  private final Iterator<Integer> bound = scope.bind(new Counter());
  private final Iterator<Integer> generator = scope.call(() -> counting(0));
  private final Iterator<Integer> deep = scope.call(() -> counting(1_000));
  private final Iterator<Integer> boundInOperation = operation.scope().bind(new Counter());
  private final Iterator<Integer> inOperation = operation.scope().call(() -> counting(0));

  /** Found by name, because only a benchmark run compiles Kotlin. */
  @State(org.openjdk.jmh.annotations.Scope.Thread)
  public static class Kotlin {
    final Iterator<Integer> sequence;

    @SuppressWarnings("unchecked")
    public Kotlin() {
      try {
        Class<?> counter = Class.forName("dev.ambit.benchmarks.coroutines.KotlinCounter");
        sequence = (Iterator<Integer>) counter.getMethod("count", int.class).invoke(null, MASK);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("Build with -Dbenchmarks to compile the Kotlin source", e);
      }
    }
  }

  private static final class Counter implements Iterator<Integer> {
    private int count;

    @Override
    public boolean hasNext() {
      return true;
    }

    @Override
    public Integer next() {
      return count++ & MASK;
    }
  }

  private static Generator<Integer> counting(int depth) {
    if (depth > 0) {
      return Generator.of(out -> out.emitAll(counting(depth - 1)));
    }
    return Generator.of(
        out -> {
          for (int count = 0; ; count++) {
            out.emit(count & MASK);
          }
        });
  }

  private static Integer step(Iterator<Integer> sequence) {
    if (!sequence.hasNext()) {
      throw new IllegalStateException("The sequence is endless");
    }
    return sequence.next();
  }

  @TearDown
  public void endOperation() {
    operation.close();
  }

  @Benchmark
  public Integer plainIterator() {
    return step(plain);
  }

  @Benchmark
  public Integer kotlinSequence(Kotlin kotlin) {
    return step(kotlin.sequence);
  }

  @Benchmark
  public Integer boundIterator() {
    return step(bound);
  }

  @Benchmark
  public Integer generator() {
    return step(generator);
  }

  @Benchmark
  public Integer generatorUnder1000Others() {
    return step(deep);
  }

  @Benchmark
  public Integer boundIteratorInOperation() {
    return step(boundInOperation);
  }

  @Benchmark
  public Integer generatorInOperation() {
    return step(inOperation);
  }
}
