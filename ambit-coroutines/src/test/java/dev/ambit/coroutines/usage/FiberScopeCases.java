package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.ambit.Operation;
import dev.ambit.Registration;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import dev.ambit.coroutines.Fiber;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** Which scope a fiber runs in, and its tie to an operation. */
class FiberScopeCases extends Scopes {
  private <T> Fiber<T> inA(Callable<T> body) {
    return a.call(() -> new Fiber<>(body));
  }

  private String whereAroundASuspend() {
    String before = where();
    Fiber.suspend();
    return before + " then " + where();
  }

  @Test
  void madeInTheRootItStaysThereWhoeverStartsIt() {
    Fiber<String> fiber = new Fiber<>(this::where);
    a.run(fiber::start);
    assertThat(fiber.getReturn()).isEqualTo("root");
    assertThat(fiber.getScope()).isSameAs(Scope.getRootScope());
  }

  @Test
  void madeInARootThatIsRunInsideARequest() {
    Fiber<String> service = a.call(() -> Scope.getRootScope().call(() -> new Fiber<>(this::where)));
    a.run(service::start);
    assertThat(service.getReturn()).isEqualTo("root");
  }

  @Test
  void madeInAStartedInBResumedFromTheRoot() {
    Fiber<String> fiber = inA(this::whereAroundASuspend);
    b.run(
        () -> {
          fiber.start();
          note("started");
        });
    fiber.resume();
    assertThat(fiber.getReturn()).isEqualTo("A then A");
    assertThat(fiber.getScope()).isSameAs(a);
    assertThat(log).containsExactly("started in B");
  }

  @Test
  void aRootFiberSuspendsInsideRun() {
    Fiber<String> fiber = new Fiber<>(() -> a.call(this::whereAroundASuspend) + ", " + where());
    fiber.start();
    assertThat(where()).isEqualTo("root");
    fiber.resume();
    assertThat(fiber.getReturn()).isEqualTo("A then A, root");
  }

  @Test
  void aFiberOfASuspendsInsideB() {
    Fiber<String> fiber = inA(() -> b.call(this::whereAroundASuspend) + ", " + where());
    fiber.start();
    assertThat(fiber.getScope()).isSameAs(a);
    fiber.resume();
    assertThat(fiber.getReturn()).isEqualTo("B then B, A");
  }

  @Test
  void aChildBelongsToItsParentsScope() {
    Fiber<Fiber<String>> parent = inA(() -> new Fiber<>(this::where));
    parent.start();
    Fiber<String> child = parent.getReturn();
    child.start();
    assertThat(child.getScope()).isSameAs(a);
    assertThat(child.getReturn()).isEqualTo("A");
  }

  @Test
  void oneByConstructionAndOneByEnteringShareTheRequestsService() {
    ScopeLocal<Object> service = ScopeLocal.withInitial(Object::new);
    Fiber<Object> member = inA(service::get);
    Fiber<Object> visitor = new Fiber<>(() -> a.call(service::get));
    member.start();
    visitor.start();
    assertThat(member.getReturn()).isSameAs(visitor.getReturn()).isSameAs(service.get(a));
    assertThat(service.get()).isNotSameAs(member.getReturn());
  }

  @Test
  void itStartsWithItsConstructorsTaskValues() {
    TaskLocal<String> tag = new TaskLocal<>();
    a.run(
        () -> {
          tag.set("constructor");
          Fiber<String> fiber = new Fiber<>(tag::get);
          tag.set("starter");
          fiber.start();
          assertThat(fiber.getReturn()).isEqualTo("constructor");
        });
  }

  @Test
  void listenersHearItsThreadBeginAndEndOnce() {
    Fiber<Object> fiber = inA(Fiber::suspend);
    try (Registration listening =
        Scope.onChange((entered, left) -> log.add(nameOf(left) + ">" + nameOf(entered)))) {
      fiber.start();
      fiber.resume();
    }
    assertThat(log).containsExactly("root>A", "A>root");
  }

  @Test
  void aSuspendedFiberDoesNotHoldItsOperationEvenInsideRun() {
    ScopeLocal<AutoCloseable> service = ScopeLocal.closing(() -> () -> log.add("service"));
    Operation job = Operation.start("job");
    Callable<Object> body =
        () -> {
          try (AutoCloseable last = () -> log.add("fiber")) {
            service.get();
            return job.scope().call(() -> new Scope().call(Fiber::suspend));
          }
        };
    Fiber<Object> fiber = job.scope().call(() -> new Fiber<>(body));
    fiber.start();
    job.close();
    assertThat(log).containsExactly("fiber", "service");
    assertThatIllegalStateException()
        .isThrownBy(fiber::resume)
        .withMessageContainingAll("\"job\"", "holdUntil");
  }

  @Test
  void aRunningFiberHoldsItsOperationAndIsNotInterruptedByCancel() {
    Operation job = Operation.start("job");
    Callable<Boolean> body =
        () -> {
          job.cancel();
          job.close();
          log.add("ended: " + job.whenEnded().toCompletableFuture().isDone());
          return Thread.currentThread().isInterrupted();
        };
    Fiber<Boolean> fiber = job.scope().call(() -> new Fiber<>(body));
    fiber.start();
    assertThat(fiber.getReturn()).isFalse();
    assertThat(log).containsExactly("ended: false");
    assertThat(job.whenEnded().toCompletableFuture()).isDone();
  }
}
