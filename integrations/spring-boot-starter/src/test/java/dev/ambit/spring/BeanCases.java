package dev.ambit.spring;

import static dev.ambit.spring.Requests.POOL;
import static dev.ambit.spring.Requests.onThePool;
import static dev.ambit.spring.Requests.serve;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.testing.Gc;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.mock.web.MockHttpServletRequest;

/** Request beans. */
class BeanCases {
  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();
  private final List<String> events = new CopyOnWriteArrayList<>();

  @BeforeEach
  void start() {
    context.register(AmbitAutoConfiguration.class);
    context.refresh();
  }

  @AfterEach
  void stop() {
    context.close();
  }

  private void requestBean(String name, Supplier<Object> make) {
    context.registerBean(name, Object.class, make, bean -> bean.setScope("request"));
  }

  private DisposableBean disposable(String name) {
    events.add("made " + name);
    return () -> events.add("destroyed " + name);
  }

  @Test
  void threadsThatRaceGetOneInstance() throws Exception {
    List<Thread> racers = new CopyOnWriteArrayList<>();
    requestBean(
        "basket",
        () -> {
          // Every other racer must be waiting for this one, or have come in here too.
          DisposableBean made = disposable("basket");
          while (events.size() == 1
              && racers.stream().filter(r -> r.getState() == Thread.State.WAITING).count() < 7) {
            LockSupport.parkNanos(1_000_000);
          }
          return made;
        });
    List<FutureTask<Object>> reads = new ArrayList<>();
    try (Operation operation = Operation.start("race")) {
      operation
          .scope()
          .run(
              () -> {
                for (int i = 0; i < 8; i++) {
                  reads.add(new FutureTask<>(() -> context.getBean("basket")));
                  racers.add(new Thread(reads.get(i)));
                }
                racers.forEach(Thread::start);
              });
      for (FutureTask<Object> read : reads) {
        assertThat(read.get(60, SECONDS)).isSameAs(reads.get(0).get());
      }
      assertThat(events).containsExactly("made basket");
    }
  }

  @Test
  void beansAreDestroyedNewestFirstOnceTheBackgroundWorkIsDone() throws Exception {
    requestBean("first", () -> disposable("first"));
    requestBean("second", () -> disposable("second"));
    CountDownLatch answered = new CountDownLatch(1);
    CompletableFuture<Future<?>> work = new CompletableFuture<>();

    Operation request =
        serve(
            new MockHttpServletRequest(),
            () -> {
              context.getBean("first");
              work.complete(
                  POOL.submit(() -> answered.await(60, SECONDS) ? context.getBean("second") : 0));
              return Operation.getCurrent().orElseThrow();
            });
    events.add("answered");
    answered.countDown();
    request.whenEnded().toCompletableFuture().get(60, SECONDS);

    assertThat(events)
        .containsExactly(
            "made first", "answered", "made second", "destroyed second", "destroyed first");
  }

  @Test
  void afterTheEndADestroyedBeanIsRefusedAndAPlainOneIsNot() throws Exception {
    requestBean("connection", () -> disposable("connection"));
    requestBean("plain", Object::new);
    List<Object> seen = new ArrayList<>();

    Scope scope =
        serve(
            new MockHttpServletRequest("GET", "/orders"),
            () -> {
              seen.add(context.getBean("plain"));
              context.getBean("connection");
              return Scope.getCurrent();
            });

    assertThat(scope.call(() -> context.getBean("plain"))).isSameAs(seen.get(0));
    assertThatThrownBy(() -> scope.call(() -> context.getBean("connection")))
        .rootCause()
        .hasMessageContainingAll("'connection'", "GET /orders", "holdUntil");
    assertThat(events).containsExactly("made connection", "destroyed connection");
  }

  @Test
  void aConstructorCanWaitForATaskThatNeedsAnotherBean() throws Exception {
    requestBean("inner", Object::new);
    requestBean(
        "outer",
        () -> List.of(CompletableFuture.supplyAsync(() -> context.getBean("inner"), POOL).join()));

    serve(
        new MockHttpServletRequest(),
        () -> assertThat(context.getBean("outer")).isEqualTo(List.of(context.getBean("inner"))));
  }

  @Test
  void anOperationInsideARequestUsesTheRequestsBeans() throws Exception {
    requestBean("basket", () -> disposable("basket"));

    serve(
        new MockHttpServletRequest(),
        () -> {
          Object fromInside;
          try (Operation step = Operation.start("step")) {
            fromInside = step.scope().call(() -> onThePool(() -> context.getBean("basket")));
          }
          assertThat(events).containsExactly("made basket");
          return assertThat(context.getBean("basket")).isSameAs(fromInside);
        });
  }

  @Test
  void anOperationThatOutlivesItsRequestMakesItsOwnOfWhatWasDestroyed() throws Exception {
    requestBean("connection", () -> disposable("connection"));
    requestBean("plain", Object::new);
    List<Object> requests = new ArrayList<>();

    try (Operation followUp =
        serve(
            new MockHttpServletRequest(),
            () -> {
              requests.addAll(List.of(context.getBean("plain"), context.getBean("connection")));
              return Operation.start("follow-up");
            })) {
      assertThat(followUp.scope().call(() -> context.getBean("plain"))).isIn(requests);
      assertThat(followUp.scope().call(() -> context.getBean("connection"))).isNotIn(requests);
    }

    assertThat(events)
        .containsExactly(
            "made connection", "destroyed connection", "made connection", "destroyed connection");
  }

  @Test
  void beansAreNotDestroyedUnderAnInnerOperationThatUsesThem() throws Exception {
    List.of("first", "second", "third").forEach(name -> requestBean(name, () -> disposable(name)));
    List<Object> seen = new ArrayList<>();
    CompletableFuture<Operation> request = new CompletableFuture<>();

    try (Operation followUp =
        serve(
            new MockHttpServletRequest(),
            () -> {
              request.complete(Operation.getCurrent().orElseThrow());
              context.getBean("first");
              Operation inner = Operation.start("follow-up");
              seen.add(inner.call(() -> context.getBean("second")));
              return inner;
            })) {
      assertThat(request.join().whenEnded().toCompletableFuture()).isDone();
      assertThat(followUp.call(() -> context.getBean("second"))).isIn(seen);
      followUp.call(() -> context.getBean("third"));
      assertThat(events).containsExactly("made first", "made second", "made third");
    }

    assertThat(events)
        .hasSize(6)
        .endsWith("destroyed third", "destroyed second", "destroyed first");
  }

  @Test
  void aJobThatStartsItsOwnNextRunKeepsNeitherItsFirstRunNorOldBeans() {
    requestBean("connection", () -> disposable("connection"));
    Operation run = Operation.start("run");
    run.run(OperationBeans::shareWithNestedOperations);
    WeakReference<Operation> first = new WeakReference<>(run);

    for (int i = 0; i < 10; i++) {
      Operation next = run.call(() -> Operation.start("run"));
      next.run(() -> context.getBean("connection"));
      run.close();
      run = next;
    }

    assertThat(events).filteredOn("made connection"::equals).hasSize(10);
    assertThat(events).filteredOn("destroyed connection"::equals).hasSize(9);
    Gc.awaitCollected(first);
    run.close();
  }

  @Test
  void aBeanThatWasDestroyedEarlyIsNotDestroyedAgain() throws Exception {
    requestBean("basket", () -> disposable("basket"));

    serve(
        new MockHttpServletRequest(),
        () -> {
          context.getBean("basket");
          context.getBeanFactory().destroyScopedBean("basket");
          return context.getBean("basket");
        });

    assertThat(events)
        .containsExactly("made basket", "destroyed basket", "made basket", "destroyed basket");
  }

  @Test
  void outsideAnyOperationTheErrorSaysWhatToDo() {
    requestBean("basket", Object::new);
    Callable<Object> read = () -> context.getBean("basket");

    assertThatThrownBy(read::call).rootCause().hasMessageContaining("Operation.start");
  }
}
