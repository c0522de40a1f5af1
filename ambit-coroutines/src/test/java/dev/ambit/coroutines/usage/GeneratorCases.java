package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.coroutines.CoroutineException;
import dev.ambit.coroutines.Emitter;
import dev.ambit.coroutines.Generator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A generator's operations, apart from scopes. */
class GeneratorCases extends Scopes {
  static Generator<Integer> range(int from, int to) {
    return Generator.of(
        out -> {
          for (int i = from; i < to; i++) {
            out.emit(i);
          }
        });
  }

  static <T> List<T> drain(Generator<T> generator) {
    List<T> all = new ArrayList<>();
    for (T element : generator) {
      all.add(element);
    }
    return all;
  }

  @Test
  void runsOnlyAsFarAsItIsAskedAndOnTheConsumersThread() {
    Generator<Thread> generator =
        Generator.of(
            out -> {
              log.add("first");
              out.emit(Thread.currentThread());
              log.add("second");
              out.emit(null);
            });
    assertThat(log).isEmpty();
    assertThat(List.of(generator.hasNext(), generator.hasNext())).containsOnly(true);
    assertThat(generator.next()).isSameAs(Thread.currentThread());
    assertThat(log).containsExactly("first");
    assertThat(generator.next()).isNull();
    assertThat(generator.hasNext()).isFalse();
    assertThatThrownBy(generator::next).isInstanceOf(NoSuchElementException.class);
  }

  @Test
  void streamsLazilyAndClosesWithTheStream() {
    Generator<Long> endless =
        Generator.of(
            out -> {
              try {
                for (long n = 1L << 40; ; n++) {
                  out.emit(n);
                }
              } finally {
                log.add("closed");
              }
            });
    try (Stream<Long> stream = endless.stream()) {
      assertThat(stream.limit(2).toList()).containsExactly(1L << 40, (1L << 40) + 1);
      assertThat(log).isEmpty();
    }
    assertThat(log).containsExactly("closed");
  }

  @Test
  void sendAnswersTheLastEmitAndTakesTheNextElement() {
    Generator<Integer> sums =
        Generator.returning(
            out -> {
              int sum = 0;
              while (out.emit(sum) instanceof Integer more) {
                sum += more;
              }
              return "total " + sum;
            });
    assertThat(sums.send(2)).isEqualTo(2);
    assertThat(sums.send(3)).isEqualTo(5);
    assertThat(sums.send("stop")).isNull();
    assertThat(sums.getReturn()).isEqualTo("total 5");
    assertThat(sums.send(1)).isNull();
  }

  @Test
  void aReplyNeverSkipsAnElementThatWasFound() {
    Generator<Integer> numbers = range(0, 2);
    assertThat(numbers.hasNext()).isTrue();
    assertThatIllegalStateException()
        .isThrownBy(() -> numbers.send(1))
        .withMessageContaining("next()");
    assertThat(drain(numbers)).containsExactly(0, 1);
  }

  @Test
  void anUncaughtThrowComesBackAndFinishesIt() {
    RuntimeException failure = new RuntimeException();
    Generator<Integer> numbers = range(0, 5);
    assertThatThrownBy(() -> numbers.throwInto(failure)).isSameAs(failure);
    assertThat(numbers.hasNext()).isFalse();
    assertThatThrownBy(() -> numbers.throwInto(failure)).isSameAs(failure);
    assertThatIllegalStateException()
        .isThrownBy(numbers::getReturn)
        .withMessageContaining("failed");
  }

  private static Generator<String> failingWith(Exception failure) {
    return Generator.of(
        out -> {
          throw failure;
        });
  }

  @Test
  void checkedExceptionsArriveAsTheCause() {
    IOException io = new IOException();
    assertThatThrownBy(failingWith(io)::next)
        .isInstanceOf(UncheckedIOException.class)
        .cause()
        .isSameAs(io);
    TimeoutException other = new TimeoutException();
    assertThatThrownBy(failingWith(other)::next)
        .isInstanceOf(CoroutineException.class)
        .cause()
        .isSameAs(other);
    assertThatThrownBy(failingWith(new InterruptedException())::next)
        .isInstanceOf(CoroutineException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void closeRunsFinallyAndClosesResourcesButSkipsCatchException() {
    Generator<Integer> generator =
        Generator.of(
            out -> {
              try (AutoCloseable resource = () -> log.add("resource")) {
                out.emit(1);
                log.add("went on");
              } catch (Exception e) {
                log.add("caught");
              } finally {
                log.add("finally");
              }
            });
    assertThat(generator.hasNext()).isTrue();
    generator.close();
    generator.close();
    assertThat(log).containsExactly("resource", "finally");
    assertThat(generator.hasNext()).isFalse();
  }

  @Test
  void closingBeforeTheStartRunsNothing() {
    Generator<Integer> generator = Generator.of(out -> log.add("ran"));
    generator.close();
    assertThat(generator.hasNext()).isFalse();
    assertThat(log).isEmpty();
  }

  @Test
  void aResourceThatFailsToCloseIsReported() {
    IOException failure = new IOException();
    Generator<Integer> generator =
        Generator.of(
            out -> {
              try (AutoCloseable resource =
                  () -> {
                    throw failure;
                  }) {
                out.emit(1);
              }
            });
    generator.next();
    assertThatThrownBy(generator::close).cause().isSameAs(failure);
  }

  @Test
  void emittingDuringCloseIsAnErrorButOuterBlocksStillRun() {
    Generator<Integer> generator =
        Generator.of(
            out -> {
              try (AutoCloseable resource = () -> log.add("resource")) {
                try {
                  out.emit(1);
                } finally {
                  out.emit(2);
                }
              }
            });
    generator.next();
    assertThatIllegalStateException().isThrownBy(generator::close).withMessageContaining("finally");
    assertThat(log).containsExactly("resource");
  }

  @Test
  void aBodyThatSwallowsEverySignalCannotHangClose() {
    Generator<Integer> stubborn =
        Generator.of(
            out -> {
              while (true) {
                try {
                  out.emit(1);
                } catch (Throwable swallowed) {
                  log.add("swallowed");
                }
              }
            });
    stubborn.next();
    assertThatIllegalStateException().isThrownBy(stubborn::close);
    assertThat(stubborn.hasNext()).isFalse();
  }

  @Test
  void cannotBeUsedFromItsOwnBody() {
    List<Generator<Integer>> self = new ArrayList<>();
    self.add(Generator.of(out -> out.emit(self.get(0).next())));
    assertThatIllegalStateException()
        .isThrownBy(self.get(0)::next)
        .withMessageContaining("already running");
    self.set(0, Generator.of(out -> out.emitAll(self.get(0))));
    assertThatIllegalStateException()
        .isThrownBy(self.get(0)::next)
        .withMessageContaining("already running");
  }

  @Test
  void delegationPassesRepliesDownAndResultsUp() {
    Generator<String> inner = Generator.returning(out -> "got " + out.emit("ask"));
    Generator<String> outer =
        Generator.of(
            out -> {
              out.emit((String) out.emitAll(inner));
              out.emitAll(List.of("x", "y"));
              out.emit("again " + out.emitAll(inner));
            });
    assertThat(outer.next()).isEqualTo("ask");
    assertThatIllegalStateException().isThrownBy(inner::next).withMessageContaining("emitAll");
    assertThat(outer.send("this")).isEqualTo("got this");
    assertThat(drain(outer)).containsExactly("x", "y", "again got this");
  }

  @Test
  void delegationTakesOverAChainThatIsPartlyConsumed() {
    Generator<Integer> middle = Generator.of(out -> out.emitAll(range(0, 4)));
    assertThat(middle.next()).isZero();
    assertThat(middle.hasNext()).isTrue();
    assertThat(drain(Generator.<Integer>of(out -> out.emitAll(middle)))).containsExactly(1, 2, 3);
  }

  private Generator<Integer> nested(int depth, Generator<Integer> innermost) {
    return Generator.of(
        out -> {
          try {
            out.emitAll(depth == 0 ? innermost : nested(depth - 1, innermost));
          } finally {
            log.add("left " + depth);
          }
        });
  }

  @Test
  void closeGoesFromTheInnermostOutwards() {
    Generator<Integer> chain = nested(2, range(0, 9));
    chain.next();
    chain.close();
    assertThat(log).containsExactly("left 0", "left 1", "left 2");
  }

  /** If an element passed through every level, this would take 10^10 steps, or overflow. */
  @Test
  void depthAddsNoCostToAnElement() {
    assertThat(nested(100_000, range(0, 100_000)).stream().count()).isEqualTo(100_000);
    assertThat(log).hasSize(100_001);
  }

  private static int countDown(Emitter<Integer> out, int from) {
    if (from == 0) {
      return 0;
    }
    out.emit(from);
    return from + countDown(out, from - 1);
  }

  private void twice(Emitter<Integer> out) {
    out.emit(100 + countDown(out, 2));
  }

  @Test
  void aBodyCanBeAMethodAndCanPassItsEmitterOn() {
    assertThat(drain(Generator.of(this::twice))).containsExactly(2, 1, 103);
    Generator<Integer> sum = Generator.returning(out -> countDown(out, 3));
    assertThat(drain(sum)).containsExactly(3, 2, 1);
    assertThat(sum.getReturn()).isEqualTo(6);
  }

  @Test
  void aBodyCanBeAClassWithABridgeMethod() {
    Generator<Integer> generator =
        Generator.returning(
            new Generator.ReturningBody<Integer>() {
              @Override
              public String call(Emitter<Integer> out) {
                return "got " + out.emit(1);
              }
            });
    assertThat(generator.send("it")).isNull();
    assertThat(generator.getReturn()).isEqualTo("got it");
  }

  private static int line() {
    return new Throwable().getStackTrace()[1].getLineNumber();
  }

  private static void traced(Emitter<Integer> out) {
    out.emit(line());
    throw new IllegalStateException("traced");
  }

  @Test
  void stackTracesNameTheBodysOwnMethodAndLine() {
    Generator<Integer> generator = Generator.of(GeneratorCases::traced);
    int emitted = generator.next();
    assertThatThrownBy(generator::next)
        .satisfies(
            thrown -> {
              assertThat(thrown.getStackTrace()[0].getMethodName()).isEqualTo("traced");
              assertThat(thrown.getStackTrace()[0].getLineNumber()).isEqualTo(emitted + 1);
            });
  }

  @Test
  void theJvmStillKnowsTheNamesOfVariables() {
    Generator<Integer> generator =
        Generator.of(
            out -> {
              String unset = (String) out.emit(1);
              out.emit(2);
              out.emit(unset.length());
            });
    assertThatThrownBy(() -> drain(generator)).hasMessageContaining("\"unset\" is null");
  }
}
