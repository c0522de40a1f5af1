package dev.ambit.conformance.agent;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.CoreFixture;
import dev.ambit.Registration;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import dev.ambit.testing.Gc;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which scope a thread belongs to, and what its listeners hear. */
class ThreadCases extends CoreFixture {
  private static void runToEnd(Thread thread) throws InterruptedException {
    thread.start();
    thread.join();
  }

  @Test
  void aThreadBelongsToTheScopeThatConstructedItForGood() throws InterruptedException {
    Thread ofA = a.call(() -> new Thread(this::noteScope));
    Thread ofTheRoot = a.call(() -> ROOT.call(() -> new Thread(this::noteScope)));
    assertThat(Scope.of(ofA)).isSameAs(a);

    for (Thread thread : List.of(ofA, ofTheRoot)) {
      b.run(thread::start);
      thread.join();
    }

    assertThat(Scope.isAgentActive()).isTrue();
    assertThat(events).containsExactly(a, ROOT);
    assertThat(Stream.of(ofA, ofTheRoot, Thread.currentThread()).map(Scope::of))
        .containsExactly(a, ROOT, ROOT);
  }

  @Test
  void aThreadThatWaitsInsideAnotherScopeKeepsBothAndDisturbsNoOne() throws InterruptedException {
    CountDownLatch inside = new CountDownLatch(1);
    CountDownLatch resume = new CountDownLatch(1);
    List<WeakReference<Scope>> scopes = new CopyOnWriteArrayList<>();
    Runnable visit =
        () -> {
          scopes.add(new WeakReference<>(Scope.getCurrent()));
          inside.countDown();
          await(resume);
          events.add(scopes.get(1).refersTo(Scope.getCurrent()));
        };
    Runnable body =
        () -> {
          new Scope().run(visit);
          events.add(scopes.get(0).refersTo(Scope.getCurrent()));
        };
    Thread[] thread = new Thread[1];
    scopes.add(inDroppedScope(() -> thread[0] = new Thread(body)));

    thread[0].start();
    await(inside);
    assertThat(Scope.getCurrent()).isSameAs(ROOT);
    assertThat(scopes.get(0).refersTo(Scope.of(thread[0]))).isTrue();
    assertThat(scopes).allMatch(Gc::survivesCollection);
    resume.countDown();
    thread[0].join();

    assertThat(events).containsExactly(true, true);
    scopes.forEach(Gc::awaitCollected);
    assertThat(Scope.of(thread[0])).isSameAs(ROOT);
  }

  @Test
  void aRequestsThreadsGetItsServiceAndTheTaskValuesOfTheirConstruction() throws Exception {
    ScopeLocal<Object> service = ScopeLocal.withInitial(Object::new);
    TaskLocal<String> tag = new TaskLocal<>();

    a.call(
        () -> {
          tag.set("at construction");
          Thread thread =
              new Thread(
                  () -> {
                    events.addAll(List.of(service.get(), tag.get()));
                    tag.set("the thread's");
                  });
          tag.set("at the start");
          runToEnd(thread);
          return events.add(tag.get());
        });

    assertThat(events).containsExactly(service.get(a), "at construction", "at the start");
  }

  @Test
  void theRootsTaskValuesReachNoThread() throws InterruptedException {
    TaskLocal<String> tag = new TaskLocal<>();
    tag.set("the root's");

    runToEnd(new Thread(() -> events.add(String.valueOf(tag.get()))));
    tag.remove();

    assertThat(events).containsExactly("null");
  }

  @Test
  void bindPutsSharedInfrastructureInAScopeOnPurpose() throws InterruptedException {
    Thread daemon = a.call(() -> new Thread(a.bind(this::noteScope)));
    daemon.setDaemon(true);

    runToEnd(daemon);

    assertThat(Scope.of(daemon)).isSameAs(ROOT);
    assertThat(events).containsExactly(a);
  }

  @Test
  void aBoundPeriodicTaskRunsInItsScopeUntilCancellingReleasesIt() {
    ScheduledExecutorService pool = owned(Executors.newScheduledThreadPool(1));
    ScopeLocal<CountDownLatch> runs = new ScopeLocal<>();
    CountDownLatch twice = new CountDownLatch(2);
    List<Future<?>> periodic = new ArrayList<>();
    WeakReference<Scope> scope =
        inDroppedScope(
            () -> {
              runs.set(twice);
              Runnable bound = Scope.getCurrent().bind(() -> runs.get().countDown());
              periodic.add(pool.scheduleAtFixedRate(bound, 0, 1, MILLISECONDS));
            });

    await(twice);
    assertThat(Gc.survivesCollection(scope)).isTrue();
    periodic.get(0).cancel(false);

    Gc.awaitCollected(scope);
    assertThat(periodic.get(0)).isCancelled();
  }

  @Test
  void aTaskThatLeavesAnEntryOpenDoesNotTaintItsWorker() throws Exception {
    for (ExecutorService pool :
        List.of(owned(Executors.newFixedThreadPool(1)), owned(new ForkJoinPool(1)))) {
      for (Scope submitter : List.of(ROOT, a)) {
        submitter.call(() -> pool.submit(b::enter).get());

        assertThat(pool.submit(Scope::getCurrent).get()).isSameAs(ROOT);
      }
    }
  }

  @Test
  void listenersHearOfAThreadsStartAndEnd() throws InterruptedException {
    class Overriding extends Thread {
      @Override
      public void run() {
        events.add("body");
      }
    }
    class Inheriting extends Overriding {}
    class CallingSuper extends Thread {
      CallingSuper() {
        super(() -> events.add("body"));
      }

      @Override
      @SuppressWarnings("RedundantOverride") // Two run methods must not make two announcements.
      public void run() {
        super.run();
      }
    }
    List<Supplier<Thread>> kinds =
        List.of(
            () -> new Thread(() -> events.add("body")),
            Inheriting::new,
            Overriding::new,
            CallingSuper::new);

    for (Supplier<Thread> kind : kinds) {
      Thread thread = a.call(kind::get);
      try (Registration listening = recordChangesOn(thread, events)) {
        runToEnd(thread);
      }
      assertThat(events).containsExactly(List.of(ROOT, a), "body", List.of(a, ROOT));
      events.clear();
    }
  }

  @Test
  void listenersHearOfEachTaskOnItsWorkerAndOfNothingElse() throws Exception {
    for (ExecutorService pool :
        List.of(owned(Executors.newFixedThreadPool(1)), owned(new ForkJoinPool(1)))) {
      CompletableFuture<Thread> worker = new CompletableFuture<>();
      pool.execute(() -> worker.complete(Thread.currentThread()));

      try (Registration listening = recordChangesOn(worker.get(), events)) {
        for (Scope submitter : List.of(a, ROOT, b, ROOT)) {
          CountDownLatch ran = new CountDownLatch(1);
          submitter.run(() -> pool.execute(ran::countDown));
          await(ran);
        }
      }

      assertThat(events)
          .containsExactly(List.of(ROOT, a), List.of(a, ROOT), List.of(ROOT, b), List.of(b, ROOT));
      events.clear();
    }
  }

  /** Without its field a class still works, slowly, so nothing else would notice. */
  @Test
  void theAgentLoadsNoClassBeforeItCanGiveItAField() throws ClassNotFoundException {
    for (String name :
        List.of(
            "CompletableFuture",
            "ForkJoinTask",
            "FutureTask",
            "LinkedBlockingQueue",
            "LinkedBlockingQueue$Node")) {
      assertThat(Class.forName("java.util.concurrent." + name).getDeclaredFields())
          .as(name)
          .anyMatch(field -> field.getName().equals("ambit$attachment"));
    }
  }

  static Registration recordChangesOn(Thread thread, List<Object> changes) {
    return Scope.onChange(
        (entered, left) -> {
          if (Thread.currentThread() == thread) {
            changes.add(List.of(left, entered));
          }
        });
  }
}
