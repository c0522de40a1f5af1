package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.Scope;
import dev.ambit.coroutines.Fiber;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What could go wrong in the switch itself. The JVM has C2 on, and compiles early. */
class SwitchCases extends Scopes {
  private static final boolean INLINE = Boolean.getBoolean("expect.inline");

  private int counter;

  private static Fiber<Object> looping(Callable<?> turn) {
    Fiber<Object> fiber =
        new Fiber<>(
            () -> {
              for (Fiber.suspend(); ; ) {
                Fiber.suspend(turn.call());
              }
            });
    fiber.start();
    return fiber;
  }

  @Test
  void theExpectedSwitchIsInUse() throws Exception {
    // A virtual thread's text ends with its carrier's name.
    try (Fiber<Object> fiber = looping(() -> Thread.currentThread().toString())) {
      String resumer = "@" + Thread.currentThread().getName();
      assertThat(fiber.resume().toString().endsWith(resumer)).isEqualTo(INLINE);
    }
  }

  @Test
  @SuppressWarnings({"ThreadLocalUsage", "LockNotBeforeTry"})
  void compiledCodeKeepsItsThreadItsLocksAndItsScopeAcrossResumers() throws Exception {
    ThreadLocal<Object> local = new ThreadLocal<>();
    ReentrantLock kept = new ReentrantLock();
    ReentrantLock brief = new ReentrantLock();
    Callable<Object> body =
        () -> {
          Thread own = Thread.currentThread();
          local.set(own);
          kept.lock();
          for (boolean sound = true; ; Fiber.suspend(sound)) {
            brief.lock();
            sound = Thread.currentThread() == own && local.get() == own && Scope.getCurrent() == a;
            sound &= kept.isHeldByCurrentThread() && brief.isHeldByCurrentThread();
            brief.unlock();
          }
        };
    try (Fiber<Object> fiber = a.call(() -> new Fiber<>(body))) {
      fiber.start();
      for (int round = 0; round < 20; round++) {
        Resumer resumer = round % 4 == 3 ? Resumer.VIRTUAL : Resumer.PLATFORM;
        int turns = INLINE && resumer == Resumer.PLATFORM ? 20_000 : 500;
        assertThat(resumer.call(() -> soundTurns(fiber, local, turns))).isEqualTo(turns);
      }
    }
  }

  private static int soundTurns(Fiber<?> fiber, ThreadLocal<Object> local, int turns) {
    Thread me = Thread.currentThread();
    local.set(me);
    int sound = 0;
    for (int turn = 0; turn < turns; turn++) {
      if (fiber.resume().equals(true) && Thread.currentThread() == me && local.get() == me) {
        sound++;
      }
    }
    return sound;
  }

  @Test
  void resumersKeepTheirMonitorsUnderContention() throws Exception {
    Object shared = new Object();
    int turns = INLINE ? 30_000 : 1_500;
    List<FutureTask<Integer>> resumers = new ArrayList<>();
    for (int thread = 0; thread < 3; thread++) {
      resumers.add(Resumer.PLATFORM.start(() -> turnsUnderMonitors(shared, turns)));
    }
    for (FutureTask<Integer> resumer : resumers) {
      assertThat(resumer.get()).isEqualTo(turns);
    }
    assertThat(counter).isEqualTo(3 * turns);
  }

  private int turnsUnderMonitors(Object shared, int turns) {
    int held = 0;
    try (Fiber<Object> fiber = looping(() -> null)) {
      for (int turn = 0; turn < turns; turn++) {
        Object fresh = new Object();
        synchronized (fresh) {
          synchronized (shared) {
            int before = counter;
            fiber.resume();
            counter = before + 1;
            held += Thread.holdsLock(fresh) && Thread.holdsLock(shared) ? 1 : 0;
          }
        }
      }
    }
    return held;
  }

  @ParameterizedTest
  @EnumSource
  void aResumerKeepsItsMonitorWhileTheFiberBlocks(Resumer resumer) throws Exception {
    Object monitor = new Object();
    Callable<Boolean> blocking =
        () -> {
          Thread.sleep(2);
          Thread.sleep(0); // For a virtual thread, this is a yield.
          return true;
        };
    resumer.call(
        () -> {
          try (Fiber<Object> fiber = looping(blocking)) {
            synchronized (monitor) {
              assertThat(fiber.resume()).isEqualTo(true);
              assertThat(Thread.holdsLock(monitor)).isTrue();
            }
          }
          return null;
        });
  }

  @Test
  void suspendingInsideSynchronizedKeepsTheMonitorOrIsRefused() throws Exception {
    Object monitor = new Object();
    Fiber<Boolean> fiber =
        new Fiber<>(
            () -> {
              synchronized (monitor) {
                Fiber.suspend();
                return Thread.holdsLock(monitor);
              }
            });
    if (INLINE && Runtime.version().feature() < 24) {
      assertThatThrownBy(fiber::start).hasMessageContaining("ReentrantLock");
      return;
    }
    fiber.start();
    assertThat(Thread.holdsLock(monitor)).isFalse();
    Resumer.PLATFORM.call(fiber::resume);
    assertThat(fiber.getReturn()).isTrue();
  }

  private static final class Initialiser {
    static final Object OUTCOME = trySuspend();

    private static Object trySuspend() {
      try {
        return Fiber.suspend("suspended");
      } catch (IllegalStateException refused) {
        return "refused";
      }
    }
  }

  @Test
  void aRefusedSuspendLeavesTheFiberRunning() {
    try (Fiber<Object> fiber = looping(() -> Initialiser.OUTCOME)) {
      assertThat(fiber.resume()).isEqualTo(INLINE ? "refused" : "suspended");
      assertThat(fiber.resume("resumed")).isEqualTo(INLINE ? "refused" : "resumed");
    }
  }

  @Test
  void nestedFibersDoBlockingIoUnderChangingResumers() throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket server = new ServerSocket(0, 1, loopback);
        Socket client = new Socket(loopback, server.getLocalPort());
        Socket echo = server.accept()) {
      client.setTcpNoDelay(true);
      echo.setTcpNoDelay(true);
      FutureTask<Long> echoing =
          Resumer.PLATFORM.start(() -> echo.getInputStream().transferTo(echo.getOutputStream()));
      Callable<Integer> exchange =
          () -> {
            client.getOutputStream().write(counter++);
            return client.getInputStream().read();
          };
      try (Fiber<Object> inner = looping(exchange);
          Fiber<Object> outer = looping(() -> List.of(inner.resume(), exchange.call()))) {
        for (int round = 0; round < 100; round++) {
          Resumer resumer = round % 2 == 0 ? Resumer.PLATFORM : Resumer.VIRTUAL;
          assertThat(resumer.<Object>call(outer::resume))
              .isEqualTo(List.of(2 * round, 2 * round + 1));
        }
      }
      client.shutdownOutput();
      assertThat(echoing.get()).isEqualTo(200);
    }
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // It comes back through resume.
  void aThreadThatAFiberStartedRunsWhileTheFiberIsSuspended() throws Exception {
    CountDownLatch go = new CountDownLatch(1);
    try (Fiber<Object> fiber =
        looping(() -> Resumer.VIRTUAL.start(() -> go.await(60, TimeUnit.SECONDS)))) {
      FutureTask<?> child = (FutureTask<?>) fiber.resume();
      go.countDown();
      assertThat(child.get()).isEqualTo(true);
    }
  }

  @ParameterizedTest
  @EnumSource
  void strayWakeUpsAndStackReadsNeverRunAFiberOutOfTurn(Resumer resumer) throws Exception {
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    AtomicBoolean done = new AtomicBoolean();
    try (Fiber<Object> fiber =
        looping(() -> thread.complete(Thread.currentThread()) ? 0 : ++counter)) {
      fiber.resume();
      FutureTask<Object> pest = Resumer.PLATFORM.start(() -> pester(thread.get(), done));
      try {
        resumer.call(
            () -> {
              for (int turn = 1; turn <= (INLINE ? 20_000 : 2_000); turn++) {
                assertThat(fiber.resume()).isEqualTo(turn);
                assertThat(counter).isEqualTo(turn);
              }
              return assertThat(Thread.interrupted()).isFalse();
            });
      } finally {
        done.set(true);
      }
      pest.get();
    }
  }

  private static Object pester(Thread victim, AtomicBoolean done) {
    for (int round = 0; !done.get(); round++) {
      switch (round % 3) {
        case 0 -> LockSupport.unpark(victim);
        case 1 -> victim.interrupt();
        default -> assertThat(victim.getStackTrace()).isNotNull();
      }
      LockSupport.parkNanos(20_000);
    }
    return null;
  }

  @ParameterizedTest
  @EnumSource
  void eachSideKeepsItsOwnInterruptStatus(Resumer resumer) throws Exception {
    resumer.call(
        () -> {
          Thread me = Thread.currentThread();
          try (Fiber<Object> fiber = looping(Thread::interrupted)) {
            me.interrupt();
            assertThat(fiber.resume()).isEqualTo(false);
            assertThat(Thread.interrupted()).isTrue();
          }
          Callable<Object> interrupting =
              () -> {
                me.interrupt();
                Thread.sleep(1);
                return "slept";
              };
          try (Fiber<Object> fiber = looping(interrupting)) {
            assertThat(fiber.resume()).isEqualTo("slept");
            return assertThat(Thread.interrupted()).isTrue();
          }
        });
  }

  @Test
  void anInterruptOfABusyResumerArrivesExactlyOnce() throws Exception {
    int interrupts = 200;
    Semaphore noticed = new Semaphore(0);
    CompletableFuture<Thread> thread = new CompletableFuture<>();
    AtomicBoolean done = new AtomicBoolean();
    FutureTask<Object> busy =
        Resumer.PLATFORM.start(
            () -> {
              try (Fiber<Object> fiber = looping(() -> null)) {
                thread.complete(Thread.currentThread());
                while (!done.get()) {
                  fiber.resume();
                  noticed.release(Thread.interrupted() ? 1 : 0);
                }
              }
              return null;
            });
    try {
      for (int sent = 0; sent < interrupts; sent++) {
        thread.get().interrupt();
        assertThat(noticed.tryAcquire(60, TimeUnit.SECONDS)).as("interrupt %d", sent).isTrue();
      }
    } finally {
      done.set(true);
    }
    busy.get();
    assertThat(noticed.availablePermits()).isZero();
  }
}
