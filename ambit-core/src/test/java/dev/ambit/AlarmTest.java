package dev.ambit;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.engine.support.Alarm;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class AlarmTest {
  @Test
  void requestsDuringARunAreServedByOneMoreAfterIt() throws InterruptedException {
    Semaphore begun = new Semaphore(0);
    Semaphore proceed = new Semaphore(0);
    AtomicInteger finished = new AtomicInteger();
    Alarm alarm =
        new Alarm(
            0,
            () -> {
              begun.release();
              proceed.acquireUninterruptibly();
              finished.incrementAndGet();
            });

    alarm.set();
    assertThat(begun.tryAcquire(30, SECONDS)).isTrue();
    alarm.set();
    alarm.set();
    proceed.release();

    assertThat(begun.tryAcquire(30, SECONDS)).isTrue();
    assertThat(finished).hasValue(1);
    assertThat(begun.availablePermits()).isZero();
    proceed.release();
  }
}
