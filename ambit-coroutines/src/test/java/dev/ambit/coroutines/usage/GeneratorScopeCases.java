package dev.ambit.coroutines.usage;

import static dev.ambit.coroutines.usage.GeneratorCases.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.Operation;
import dev.ambit.Registration;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import dev.ambit.coroutines.Emitter;
import dev.ambit.coroutines.Generator;
import dev.ambit.testing.Gc;
import java.lang.ref.WeakReference;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A generator made in A and consumed elsewhere, and its tie to an operation. */
class GeneratorScopeCases extends Scopes {
  private Generator<String> inA(Generator.Body<String> body) {
    return a.call(() -> Generator.of(body));
  }

  private Generator<String> twoSteps() {
    return Generator.of(
        out -> {
          try {
            out.emit(where());
            out.emit(where());
          } finally {
            note("finally");
          }
        });
  }

  private void consumeInB(Generator<String> generator) {
    b.run(
        () -> {
          for (String element : generator) {
            note("got " + element);
          }
          note("done");
        });
  }

  @Test
  void controlAPlainLazySequenceRunsInItsConsumersScope() {
    Iterator<String> plain = a.call(() -> Stream.generate(this::where).iterator());
    assertThat(b.call(plain::next)).isEqualTo("B");
  }

  @Test
  void aBodyThatLoopsOverASharedQueueIsNoSharedWorker() {
    Queue<String> shared = new ConcurrentLinkedQueue<>(List.of("message"));
    Generator<String> generator =
        inA(
            out -> {
              while (shared.poll() != null) {
                out.emit(where());
              }
            });
    assertThat(b.call(generator::next)).isEqualTo("A");
  }

  @Test
  void madeInTheRootItRunsInTheRoot() {
    Generator<String> generator = twoSteps();
    assertThat(generator.getScope()).isSameAs(Scope.getRootScope());
    assertThat(b.call(generator::next)).isEqualTo("root");
  }

  @Test
  void loopedToTheEnd() {
    Generator<String> generator = a.call(this::twoSteps);
    consumeInB(generator);
    assertThat(log).containsExactly("got A in B", "got A in B", "finally in A", "done in B");
    assertThat(generator.getScope()).isSameAs(a);
  }

  @Test
  void aValueIsSentIn() {
    Generator<String> generator = inA(out -> note(out.emit("")));
    b.run(() -> note(generator.send("value")));
    assertThat(log).containsExactly("value in A", "null in B");
  }

  @Test
  void anExceptionIsThrownIn() {
    Generator<String> generator =
        inA(
            out -> {
              try {
                out.emit("");
              } catch (IllegalArgumentException e) {
                note("caught");
                out.emit(where());
              }
            });
    b.run(() -> note(generator.throwInto(new IllegalArgumentException())));
    assertThat(log).containsExactly("caught in A", "A in B");
  }

  @Test
  void closedUnfinished() {
    Generator<String> generator = a.call(this::twoSteps);
    b.run(
        () -> {
          generator.next();
          generator.close();
          note("closed");
        });
    assertThat(log).containsExactly("finally in A", "closed in B");
  }

  @Test
  void theBodyThrowsOut() {
    Generator<String> generator =
        inA(
            out -> {
              throw new IllegalStateException(where());
            });
    b.run(
        () -> {
          assertThatThrownBy(generator::next).hasMessage("A");
          note("caught");
        });
    assertThat(log).containsExactly("caught in B");
  }

  @Test
  void theResultIsAskedForTooEarly() {
    Generator<String> generator =
        inA(
            out -> {
              note("started");
              out.emit("kept");
            });
    b.run(
        () -> {
          assertThatIllegalStateException().isThrownBy(generator::getReturn);
          note(generator.next());
        });
    assertThat(log).containsExactly("started in A", "kept in B");
  }

  @Test
  void theInnerGeneratorRunsInItsOwnScope() {
    Generator<String> inner = b.call(this::twoSteps);
    Generator<String> outer =
        inA(
            out -> {
              out.emitAll(inner);
              out.emit(where());
            });
    outer.forEach(this::note);
    assertThat(log).containsExactly("B in root", "B in root", "finally in B", "A in root");
  }

  @Test
  void theInnerGeneratorThrows() {
    Generator<String> inner =
        b.call(
            () ->
                Generator.of(
                    out -> {
                      throw new IllegalStateException(where());
                    }));
    Generator<String> outer =
        inA(
            out -> {
              try {
                out.emitAll(inner);
              } catch (IllegalStateException e) {
                note("caught from " + e.getMessage());
              } finally {
                note("finally");
              }
            });
    assertThat(outer.hasNext()).isFalse();
    assertThat(log).containsExactly("caught from B in A", "finally in A");
  }

  @Test
  void loopsSwitchesAndLabelledBreaks() {
    Generator<String> generator =
        a.call(
            () ->
                Generator.returning(
                    out -> {
                      rows:
                      for (int row = 0; ; row++) {
                        for (int column = 0; column < 3; column++) {
                          switch (row * 3 + column) {
                            case 1 -> {
                              continue rows;
                            }
                            case 5 -> {
                              break rows;
                            }
                            default -> out.emit(where() + row + column);
                          }
                        }
                      }
                      return where();
                    }));
    assertThat(b.call(() -> drain(generator))).containsExactly("A00", "A10", "A11");
    assertThat(generator.getReturn()).isEqualTo("A");
  }

  @Test
  void aFinallyEnteredByAnExceptionEmits() {
    Generator<String> generator =
        inA(
            out -> {
              try {
                throw new IllegalStateException("late");
              } finally {
                out.emit(where());
              }
            });
    assertThat(b.call(generator::next)).isEqualTo("A");
    assertThatThrownBy(() -> b.call(generator::next)).hasMessage("late");
  }

  @Test
  void aFinallyEnteredByReturnEmits() {
    Generator<String> generator =
        a.call(
            () ->
                Generator.returning(
                    out -> {
                      try {
                        return "result";
                      } finally {
                        out.emit(where());
                      }
                    }));
    assertThat(b.call(() -> drain(generator))).containsExactly("A");
    assertThat(generator.getReturn()).isEqualTo("result");
  }

  @Test
  void anEntryStaysOpenAcrossEmitsAndThreads() throws Exception {
    Generator<String> generator =
        inA(
            out -> {
              try (Scope.Entry entry = b.enter()) {
                out.emit(where());
                out.emit(where());
              }
              out.emit(where());
            });
    note(generator.next());
    note(onAnotherThread(generator::next));
    note(onAnotherThread(generator::next));
    assertThat(log).containsExactly("B in root", "B in root", "A in root");
  }

  @Test
  void taskValuesAreItsOwn() {
    TaskLocal<String> tag = new TaskLocal<>();
    a.run(
        () -> {
          tag.set("creator");
          Generator<String> generator =
              Generator.of(
                  out -> {
                    out.emit(tag.get());
                    tag.set("body");
                    out.emit(null);
                    out.emit(tag.get());
                  });
          tag.set("consumer");
          assertThat(drain(generator)).containsExactly("creator", null, "body");
          assertThat(tag.get()).isEqualTo("consumer");
        });
  }

  @Test
  void listenersHearEachStep() {
    Generator<String> generator = a.call(this::twoSteps);
    try (Registration listening =
        Scope.onChange((entered, left) -> log.add(nameOf(left) + ">" + nameOf(entered)))) {
      generator.next();
    }
    assertThat(log).containsExactly("root>A", "A>root");
  }

  @Test
  void aDroppedGeneratorLetsGoOfItsScope() {
    Generator<String> generator = new Scope().call(this::twoSteps);
    generator.next();
    WeakReference<Scope> scope = new WeakReference<>(generator.getScope());
    assertThat(Gc.survivesCollection(scope)).isTrue();
    generator.next();
    generator = null;
    Gc.awaitCollected(scope);
  }

  @Test
  void streamsFromTheRequestsConnectionOutsideTheRequest() throws Exception {
    ScopeLocal<AutoCloseable> connection = ScopeLocal.closing(() -> () -> log.add("disconnected"));
    CompletableFuture<Void> sent = new CompletableFuture<>();
    Generator<AutoCloseable> body;
    AutoCloseable own;
    try (Operation request = Operation.start("request")) {
      own = request.scope().call(connection::get);
      body = request.scope().call(() -> Generator.of(out -> out.emit(connection.get())));
      request.holdUntil(sent);
    }
    assertThat(onAnotherThread(() -> drain(body))).containsExactly(own);
    assertThat(log).isEmpty();
    sent.complete(null);
    assertThat(log).containsExactly("disconnected");
  }

  private Generator<String> closing(String name, Iterable<String> source) {
    return Generator.of(
        out -> {
          try {
            out.emitAll(source);
          } finally {
            log.add(name + " in " + Operation.getCurrent().orElseThrow().name());
          }
        });
  }

  @Test
  void theEndClosesGeneratorsNewestFirstAndThenServices() {
    ScopeLocal<AutoCloseable> service = ScopeLocal.closing(() -> () -> log.add("service"));
    Operation job = Operation.start("job");
    Generator<String> older = job.scope().call(() -> closing("older", List.of("1", "2")));
    Generator<String> newer = job.scope().call(() -> closing("newer", List.of("1", "2")));
    newer.next();
    older.next();
    job.scope().call(service::get);
    job.close();
    assertThat(log).containsExactly("newer in job", "older in job", "service");
    assertThatIllegalStateException()
        .isThrownBy(older::hasNext)
        .withMessageContainingAll("\"job\"", "holdUntil");
    older.close();
  }

  @Test
  void aGeneratorMadeDuringTheEndWorksAsOneMadeAfterIt() {
    Operation job = Operation.start("job");
    Runnable late = () -> log.add(Generator.<String>of(out -> out.emit("late")).next());
    Generator<String> open =
        job.scope()
            .call(
                () ->
                    Generator.of(
                        out -> {
                          try {
                            out.emit("first");
                          } finally {
                            late.run();
                          }
                        }));
    open.next();
    job.close();
    job.scope().run(late);
    assertThat(log).containsExactly("late", "late");
  }

  @Test
  void aStepHoldsTheOperationAndItsElementIsDelivered() {
    Operation job = Operation.start("job");
    Generator<String> generator =
        job.scope()
            .call(
                () ->
                    Generator.of(
                        out -> {
                          try {
                            job.close();
                            log.add("still open");
                            out.emit("last");
                          } finally {
                            log.add("finally");
                          }
                        }));
    assertThat(generator.next()).isEqualTo("last");
    assertThat(log).containsExactly("still open", "finally");
  }

  @Test
  void anOuterGeneratorHearsThatItsSourceWasCut() {
    Operation job = Operation.start("job");
    Generator<String> inner = job.scope().call(() -> closing("inner", List.of("1", "2")));
    Generator<String> outer = inA(out -> out.emitAll(inner));
    outer.next();
    job.close();
    assertThat(log).containsExactly("inner in job");
    assertThatIllegalStateException().isThrownBy(outer::next).withMessageContaining("holdUntil");
  }

  @Test
  void anEndThatRacesWithTheConsumerClosesOnceAndNeverLooksLikeTheLastElement() throws Exception {
    for (int round = 0; round < 200; round++) {
      log.clear();
      Operation job = Operation.start("job");
      Iterable<String> endless = () -> Stream.generate(() -> "x").iterator();
      Generator<String> generator = job.scope().call(() -> closing("closed", endless));
      generator.next();
      Thread closer = new Thread(job::close);
      closer.start();
      assertThatIllegalStateException()
          .isThrownBy(() -> generator.forEach(element -> assertThat(element).isEqualTo("x")))
          .withMessageContaining("holdUntil");
      closer.join();
      assertThat(log).containsExactly("closed in job");
    }
  }

  private void guarded(Emitter<String> out) {
    try {
      out.emit("guarded");
    } finally {
      log.add("finally");
    }
    out.emit("free");
  }

  private static WeakReference<Object> abandonedAfter(int steps, Generator<String> generator) {
    for (int step = 0; step < steps; step++) {
      generator.next();
    }
    return new WeakReference<>(generator);
  }

  @Test
  void anOperationKeepsAnAbandonedGeneratorOnlyWhileItHasCleanUpToRun() {
    List<Generator.Body<String>> bodies =
        List.of(
            this::guarded,
            out -> guarded(out),
            out -> out.emitAll(Generator.of(this::guarded)),
            out -> out.emitAll(Scope.getRootScope().call(() -> Generator.of(this::guarded))));
    for (Generator.Body<String> body : bodies) {
      log.clear();
      try (Operation job = Operation.start("job")) {
        Gc.awaitCollected(job.scope().call(() -> abandonedAfter(0, Generator.of(body))));
        job.scope().call(() -> abandonedAfter(1, Generator.of(body)));
        assertThat(log).isEmpty();
      }
      assertThat(log).containsExactly("finally");
      try (Operation job = Operation.start("job")) {
        Gc.awaitCollected(job.scope().call(() -> abandonedAfter(2, Generator.of(body))));
      }
    }
  }

  @Test
  void aGeneratorThatItsOperationDidNotKeepIsCutToo() {
    Operation job = Operation.start("job");
    Generator<String> unstarted = job.scope().call(this::twoSteps);
    Generator<String> plain =
        job.scope().call(() -> Generator.of(out -> out.emitAll(List.of("1", "2"))));
    plain.next();
    job.close();
    for (Generator<String> cut : List.of(unstarted, plain)) {
      assertThatIllegalStateException().isThrownBy(cut::hasNext).withMessageContaining("holdUntil");
      cut.close();
    }
    assertThat(log).isEmpty();
  }

  @Test
  void aFinishedGeneratorIsNotKeptByItsOperation() {
    try (Operation job = Operation.start("job")) {
      Generator<String> generator = job.scope().call(this::twoSteps);
      drain(generator);
      WeakReference<Object> reference = new WeakReference<>(generator);
      generator = null;
      Gc.awaitCollected(reference);
    }
  }
}
