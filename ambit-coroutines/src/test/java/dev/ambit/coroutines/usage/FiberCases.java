package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.coroutines.Fiber;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** A fiber's operations and errors, apart from scopes. */
class FiberCases extends Scopes {
  private static List<Boolean> states(Fiber<?> fiber) {
    return List.of(fiber.isStarted(), fiber.isRunning(), fiber.isSuspended(), fiber.isTerminated());
  }

  private static Object deep(int depth) {
    return depth == 0 ? Fiber.suspend("bottom") : deep(depth - 1);
  }

  @Test
  void valuesGoBothWaysAtAnyDepth() {
    Fiber<String> fiber = new Fiber<>(() -> deep(200) + " " + Fiber.suspend("again"));
    assertThat(fiber.start()).isEqualTo("bottom");
    assertThat(fiber.resume("one")).isEqualTo("again");
    assertThat(fiber.resume("two")).isNull();
    assertThat(fiber.getReturn()).isEqualTo("one two");
  }

  @Test
  void theStateQueriesFollowItsLife() {
    Fiber<Object> fiber = new Fiber<>(() -> Fiber.suspend(states(Fiber.getCurrent())));
    assertThat(states(fiber)).containsExactly(false, false, false, false);
    assertThat(fiber.start()).isEqualTo(List.of(true, true, false, false));
    assertThat(states(fiber)).containsExactly(true, false, true, false);
    fiber.resume();
    assertThat(states(fiber)).containsExactly(true, false, false, true);
  }

  @Test
  void theCurrentFiberIsTheInnermost() {
    Fiber<Fiber<?>> inner = new Fiber<>(Fiber::getCurrent);
    Fiber<Fiber<?>> outer =
        new Fiber<>(
            () -> {
              inner.start();
              assertThat(Scopes.<Object>onAnotherThread(Fiber::getCurrent)).isNull();
              return Fiber.getCurrent();
            });
    outer.start();
    assertThat(inner.getReturn()).isSameAs(inner);
    assertThat(outer.getReturn()).isSameAs(outer);
    assertThat(Fiber.getCurrent()).isNull();
  }

  @Test
  void misuseIsRefusedAndChangesNothing() {
    assertThatIllegalStateException().isThrownBy(Fiber::suspend).withMessageContaining("outside");
    Fiber<Object> fiber =
        new Fiber<>(
            () -> {
              Fiber<?> self = Fiber.getCurrent();
              assertThatIllegalStateException()
                  .isThrownBy(self::resume)
                  .withMessageContaining("running");
              assertThatIllegalStateException()
                  .isThrownBy(self::close)
                  .withMessageContaining("running");
              return Fiber.suspend();
            });
    assertThatIllegalStateException()
        .isThrownBy(fiber::resume)
        .withMessageContaining("not been started");
    assertThatIllegalStateException()
        .isThrownBy(fiber::getReturn)
        .withMessageContaining("not been started");
    fiber.start();
    assertThatIllegalStateException().isThrownBy(fiber::start).withMessageContaining("suspended");
    assertThatIllegalStateException()
        .isThrownBy(fiber::getReturn)
        .withMessageContaining("suspended");
    fiber.resume("result");
    assertThatIllegalStateException()
        .isThrownBy(fiber::resume)
        .withMessageContaining("has returned");
    fiber.close();
    assertThat(fiber.getReturn()).isEqualTo("result");
  }

  @Test
  void exceptionsGoBothWays() {
    IOException failure = new IOException();
    Fiber<Object> fiber =
        new Fiber<>(
            () -> {
              try {
                return Fiber.suspend();
              } catch (IllegalArgumentException e) {
                return Fiber.suspend("caught");
              }
            });
    fiber.start();
    assertThat(fiber.throwInto(new IllegalArgumentException())).isEqualTo("caught");
    assertThatThrownBy(() -> fiber.throwInto(failure))
        .isInstanceOf(UncheckedIOException.class)
        .cause()
        .isSameAs(failure);
    assertThat(fiber.isTerminated()).isTrue();
    assertThatIllegalStateException()
        .isThrownBy(fiber::getReturn)
        .withMessageContaining("exception");
  }

  @Test
  void aStackOverflowEndsOnlyTheFiber() {
    assertThatThrownBy(new Fiber<>(() -> deep(-1))::start).isInstanceOf(StackOverflowError.class);
    assertThat(new Fiber<>(() -> "next").start()).isNull();
  }

  @Test
  void closeUnwindsInTheFibersScope() {
    Fiber<Object> fiber =
        a.call(
            () ->
                new Fiber<>(
                    () -> {
                      try (AutoCloseable resource = () -> note("resource")) {
                        return Fiber.suspend();
                      } catch (Exception e) {
                        return log.add("caught");
                      }
                    }));
    fiber.start();
    b.run(fiber::close);
    fiber.close();
    assertThat(log).containsExactly("resource in A");
    assertThatIllegalStateException().isThrownBy(fiber::resume).withMessageContaining("closed");
  }

  @Test
  void closingBeforeTheStartRunsNothing() {
    Fiber<Object> fiber = new Fiber<>(() -> log.add("ran"));
    fiber.close();
    assertThatIllegalStateException().isThrownBy(fiber::start).withMessageContaining("closed");
    assertThat(log).isEmpty();
  }

  @Test
  void suspendingDuringCloseIsAnError() {
    Fiber<Object> fiber =
        new Fiber<>(
            () -> {
              try (AutoCloseable outer = () -> log.add("outer");
                  AutoCloseable inner = Fiber::suspend) {
                return Fiber.suspend();
              }
            });
    fiber.start();
    assertThatIllegalStateException().isThrownBy(fiber::close).withMessageContaining("finally");
    assertThat(log).containsExactly("outer");
  }

  @Test
  void aSecondResumerIsRefusedWhileTheFirstWaits() throws Exception {
    CountDownLatch inside = new CountDownLatch(1);
    CountDownLatch leave = new CountDownLatch(1);
    Fiber<Object> fiber =
        new Fiber<>(
            () -> {
              inside.countDown();
              leave.await();
              return Fiber.suspend("first");
            });
    FutureTask<Object> first = Resumer.PLATFORM.start(fiber::start);
    inside.await();
    assertThatIllegalStateException().isThrownBy(fiber::resume).withMessageContaining("running");
    leave.countDown();
    assertThat(first.get()).isEqualTo("first");
    fiber.close();
  }
}
