package dev.ambit.conformance.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.CoreFixture;
import dev.ambit.Operation;
import dev.ambit.Registration;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Needs JDK 21, and a scheduler with one carrier. */
class VirtualThreadCases extends CoreFixture {
  @Test
  void manyThreadsParkAndResumeAndTheSchedulerCarriesNoScope() throws Exception {
    int count = 10_000;
    AtomicInteger right = new AtomicInteger();
    Set<Thread> switchedOn = ConcurrentHashMap.newKeySet();
    Semaphore few = new Semaphore(50);
    List<Operation> operations = new ArrayList<>();

    try (Registration listening =
        Scope.onChange(
            (entered, left) -> {
              if (Operation.getCurrent().map(Operation::name).equals(Optional.of("virtual"))) {
                switchedOn.add(Thread.currentThread());
              }
            })) {
      for (int i = 0; i < count; i++) {
        try (Operation operation = Operation.start("virtual")) {
          operations.add(operation);
          Runnable body =
              () -> {
                few.acquireUninterruptibly();
                LockSupport.parkNanos(100_000);
                few.release();
                right.addAndGet(Scope.getCurrent() == operation.scope() ? 1 : 0);
              };
          operation.scope().run(() -> Thread.startVirtualThread(body));
        }
      }
      for (Operation operation : operations) {
        awaitEnd(operation);
      }
    }

    assertThat(right).hasValue(count);
    assertThat(switchedOn)
        .filteredOn(thread -> !thread.isVirtual())
        .containsExactly(Thread.currentThread());
  }

  @Test
  void anInitialValuePinsNeitherItsMakerNorThoseWhoWait() throws Exception {
    CountDownLatch arrived = new CountDownLatch(3);
    ScopeLocal<Object> slow =
        ScopeLocal.withInitial(
            () -> {
              await(arrived);
              return new Object();
            });
    Callable<Object> reader =
        () -> {
          arrived.countDown();
          return slow.get();
        };
    ExecutorService threads = owned(Executors.newVirtualThreadPerTaskExecutor());

    for (Future<Object> read : a.call(() -> threads.invokeAll(List.of(reader, reader, reader)))) {
      assertThat(read.get()).isSameAs(slow.get(a));
    }
  }

  @Test
  void listenersHearOfTheStartAndEnd() throws InterruptedException {
    Thread thread = a.call(() -> Thread.ofVirtual().unstarted(() -> LockSupport.parkNanos(1000)));

    try (Registration listening = ThreadCases.recordChangesOn(thread, events)) {
      thread.start();
      thread.join();
    }

    assertThat(events).containsExactly(List.of(ROOT, a), List.of(a, ROOT));
    assertThat(Scope.of(thread)).isSameAs(a);
  }

  @Test
  void cancelInterruptsThemAndAServiceMayBlockWhileTheLastOneClosesIt() throws Exception {
    Operation operation = Operation.start("request");
    Callable<Object> endless = () -> new LinkedBlockingQueue<>().take();
    ExecutorService threads = Scope.propagating(owned(Executors.newVirtualThreadPerTaskExecutor()));
    operation.closeAtEnd(() -> events.add(threads.submit(() -> "flushed").get()));
    Future<Object> task = operation.scope().call(() -> threads.submit(endless));
    operation.close();

    operation.cancel();
    awaitEnd(operation);

    assertThatThrownBy(task::get).hasCauseInstanceOf(InterruptedException.class);
    assertThat(events).containsExactly("flushed");
  }
}
