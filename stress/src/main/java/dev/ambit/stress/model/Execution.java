package dev.ambit.stress.model;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import dev.ambit.coroutines.Fiber;
import dev.ambit.coroutines.Generator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One real run of a program. */
final class Execution {
  private static final int PATIENCE_SECONDS = 60;
  private static final ScopeLocal<Integer> SCOPE_ID = new ScopeLocal<>();
  private static final ScopeLocal<Integer> INHERITED = ScopeLocal.inheritable();
  private static final TaskLocal<Integer> TASK_VALUE = new TaskLocal<>();

  /** A failure that the program asks for. */
  static final class Planned extends RuntimeException {
    private static final long serialVersionUID = 1;

    Planned() {
      super(null, null, false, false);
    }
  }

  private final Routes routes;
  private final List<Scope> scopes = new ArrayList<>(List.of(Scope.getRootScope()));
  private final Map<Integer, Seen> reads = new ConcurrentSkipListMap<>();
  private final Phaser unfinished = new Phaser(1);

  private Execution(Routes routes) {
    this.routes = routes;
  }

  /**
   * Runs a program, and returns what each read gave.
   *
   * @throws TimeoutException if some work never ran, or an operation never ended
   */
  static Map<Integer, Seen> observe(List<Step> program, Routes routes)
      throws InterruptedException, ExecutionException, TimeoutException {
    Execution execution = new Execution(routes);
    List<Operation> operations = new ArrayList<>();
    for (int number = 1; number < Step.SCOPES; number++) {
      Operation operation = Operation.start("model");
      try (Scope.Entry entry = operation.scope().enter()) {
        SCOPE_ID.set(number);
        INHERITED.set(number);
      }
      operations.add(operation);
      execution.scopes.add(operation.scope());
    }
    execution.run(program);
    operations.forEach(Operation::close);
    execution.unfinished.awaitAdvanceInterruptibly(
        execution.unfinished.arrive(), PATIENCE_SECONDS, TimeUnit.SECONDS);
    for (Operation operation : operations) {
      operation.whenEnded().toCompletableFuture().get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    }
    routes.tidy();
    return execution.reads;
  }

  private void run(List<Step> steps) {
    for (Step step : steps) {
      if (step instanceof Step.Read read) {
        reads.put(
            read.id(),
            new Seen(orZero(SCOPE_ID.get()), orZero(TASK_VALUE.get()), orZero(INHERITED.get())));
      } else if (step instanceof Step.Write write && Scope.getCurrent() != Scope.getRootScope()) {
        TASK_VALUE.set(write.value());
      } else if (step instanceof Step.Visit visit) {
        visit(visit);
      } else if (step instanceof Step.HandOff handOff) {
        handOff(handOff);
      } else if (step instanceof Step.Cancelled cancelled) {
        routes.queueAndCancel(() -> run(cancelled.body()));
      } else if (step instanceof Step.Coroutine coroutine) {
        coroutine(coroutine);
      }
    }
  }

  private static int orZero(@Nullable Integer value) {
    return value == null ? 0 : value;
  }

  private void runThenMaybeFail(List<Step> body, boolean fails) {
    run(body);
    if (fails) {
      throw new Planned();
    }
  }

  private void visit(Step.Visit visit) {
    Scope scope = visit.scope() == Step.NEW_SCOPE ? new Scope() : scopes.get(visit.scope());
    if (visit.scope() == Step.NEW_SCOPE) {
      scope.run(() -> SCOPE_ID.set(visit.id()));
    }
    Runnable body = () -> runThenMaybeFail(visit.body(), visit.fails());
    try {
      switch (visit.how()) {
        case RUN -> scope.run(body);
        case BIND -> scope.bind(body).run();
        case ENTER -> {
          try (Scope.Entry entry = scope.enter()) {
            body.run();
          }
        }
      }
    } catch (Planned failure) {
      // As planned.
    }
  }

  private void handOff(Step.HandOff handOff) {
    unfinished.register();
    Runnable task =
        () -> {
          try {
            runThenMaybeFail(handOff.body(), handOff.fails());
          } finally {
            unfinished.arriveAndDeregister();
          }
        };
    routes.send(handOff.route(), task, scopes.get(handOff.completer()));
  }

  private void coroutine(Step.Coroutine coroutine) {
    // An operation's end closes its coroutines, so this one's must not come while it is suspended.
    Scope.getCurrent()
        .run(
            () -> {
              Runnable resume =
                  coroutine.kind() == Step.Kind.FIBER ? fiber(coroutine) : generator(coroutine);
              for (int i = 0; i <= coroutine.parts().size(); i++) {
                scopes.get(coroutine.resumer()).run(resume);
              }
            });
  }

  private Runnable generator(Step.Coroutine coroutine) {
    List<List<Step>> parts = coroutine.parts();
    Generator<Integer> generator =
        Generator.of(
            out -> {
              for (int i = 0; i < coroutine.entersAt(); i++) {
                run(parts.get(i));
                out.emit(i);
              }
              try (Scope.Entry entry = scopes.get(coroutine.entered()).enter()) {
                for (int i = coroutine.entersAt(); i < parts.size(); i++) {
                  run(parts.get(i));
                  out.emit(i);
                }
              }
            });
    return () -> {
      if (generator.hasNext()) {
        generator.next();
      }
    };
  }

  private Runnable fiber(Step.Coroutine coroutine) {
    List<List<Step>> parts = coroutine.parts();
    Fiber<Boolean> fiber =
        new Fiber<>(
            () -> {
              runSuspending(parts.subList(0, coroutine.entersAt()));
              scopes
                  .get(coroutine.entered())
                  .run(() -> runSuspending(parts.subList(coroutine.entersAt(), parts.size())));
              return true;
            });
    return () -> {
      if (fiber.isStarted()) {
        fiber.resume(null);
      } else {
        fiber.start();
      }
    };
  }

  private void runSuspending(List<List<Step>> parts) {
    for (List<Step> part : parts) {
      run(part);
      Fiber.suspend(null);
    }
  }
}
