package dev.ambit.conformance.agent;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.ambit.CoreFixture;
import dev.ambit.Diagnostics;
import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.TaskLocal;
import dev.ambit.conformance.harness.Waits;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What users can see of the rule for shared workers, and how they overrule it. */
class SharedWorkerCases extends CoreFixture {
  /** Answers each question with what a supplier gives on the loop's thread. */
  private static final class Oracle implements Runnable {
    private static final CompletableFuture<Object> LAST = new CompletableFuture<>();

    final BlockingQueue<CompletableFuture<Object>> questions = new LinkedBlockingQueue<>();
    final CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
    private final Supplier<Object> answer;

    Oracle(Supplier<Object> answer) {
      this.answer = answer;
    }

    @Override
    public void run() {
      try {
        for (CompletableFuture<Object> next; (next = questions.take()) != LAST; ) {
          next.complete(answer.get());
        }
        interrupted.complete(false);
      } catch (InterruptedException e) {
        interrupted.complete(true);
      }
    }

    Object ask() {
      CompletableFuture<Object> question = new CompletableFuture<>();
      questions.add(question);
      return Waits.await(question);
    }

    boolean stopWasAnInterrupt() {
      questions.add(LAST);
      return Waits.await(interrupted);
    }
  }

  private static Thread started(Runnable work) {
    Thread thread = new Thread(work);
    thread.start();
    return thread;
  }

  @Test
  void diagnosticsSayWhichThreadsWereGivenToTheRootAndWhy() {
    Oracle oracle = new Oracle(Scope::getCurrent);
    CompletableFuture<Boolean> stop = new CompletableFuture<>();
    Scope scope = new Scope();
    Thread worker = scope.call(() -> started(oracle));
    Thread helper = scope.call(() -> started(stop::join));
    Thread daemon = scope.call(() -> new Thread(stop::join));
    daemon.setDaemon(true);
    daemon.start();

    assertThat(oracle.ask()).isSameAs(Scope.getRootScope());
    assertThat(Diagnostics.sharedThreads())
        .containsEntry(worker, "it runs the loop in " + Oracle.class.getName() + "#run")
        .containsEntry(daemon, "it was made a daemon")
        .doesNotContainKey(helper);
    assertThat(Scope.of(worker)).isSameAs(Scope.getRootScope());
    stop.complete(oracle.stopWasAnInterrupt());
  }

  @Test
  void aBoundLoopStaysInItsScope() {
    Oracle oracle = new Oracle(Scope::getCurrent);
    Scope scope = new Scope();
    Thread worker = scope.call(() -> started(scope.bind(oracle)));

    assertThat(oracle.ask()).isSameAs(scope);
    assertThat(Diagnostics.sharedThreads()).doesNotContainKey(worker);
    assertThat(oracle.stopWasAnInterrupt()).isFalse();
  }

  @Test
  void aLoopThatEntersItsOwnScopeAgainStaysInIt() {
    BlockingQueue<String> shared = new LinkedBlockingQueue<>(List.of("message", "last"));
    CompletableFuture<Scope> seen = new CompletableFuture<>();
    Scope scope = new Scope();
    Runnable loop =
        () -> {
          Scope inLoop = null;
          try (Scope.Entry entry = scope.enter()) {
            while (!shared.take().equals("last")) {
              inLoop = Scope.getCurrent();
            }
          } catch (InterruptedException | IllegalStateException e) {
            seen.completeExceptionally(e);
          }
          seen.complete(inLoop);
        };
    scope.run(() -> started(loop));

    assertThat(Waits.await(seen)).isSameAs(scope);
  }

  /** Has the shape of an I/O loop, and returns after one round. */
  private static final class Pump {
    private volatile boolean running = true;

    void pump(Selector selector, Runnable handler) throws IOException {
      while (running) {
        selector.select(1);
        handler.run();
        running = false;
      }
    }
  }

  @Test
  void aLateCallbackHasItsScopeBackAfterALoopThatItCalls() throws IOException {
    List<Scope> seen = new ArrayList<>();
    Runnable look = () -> seen.add(Scope.getCurrent());
    CompletableFuture<String> reply = new CompletableFuture<>();
    try (Selector selector = Selector.open()) {
      Operation request = Operation.start("request");
      CompletableFuture<?> callback =
          request.call(
              () ->
                  reply.thenRun(
                      () -> {
                        assertThatNoException().isThrownBy(() -> new Pump().pump(selector, look));
                        look.run();
                      }));
      request.close();
      Waits.await(request.whenEnded().toCompletableFuture());

      reply.complete("late");
      Waits.await(callback);

      assertThat(seen).containsExactly(Scope.getRootScope(), request.scope());
    }
  }

  @Test
  void cancellingItsStarterLeavesASharedWorkerAlone() {
    try (Operation first = Operation.start("first")) {
      Oracle oracle = first.call(() -> new Oracle(Scope::getCurrent));
      first.run(() -> started(oracle));
      assertThat(oracle.ask()).isSameAs(Scope.getRootScope());

      first.cancel();

      assertThat(oracle.stopWasAnInterrupt()).isFalse();
    }
  }

  @Test
  void cancellingInterruptsAnOperationsOwnConsumer() throws Exception {
    try (Operation operation = Operation.start("own")) {
      Oracle oracle = operation.call(() -> new Oracle(Scope::getCurrent));
      Thread consumer = operation.call(() -> started(oracle));
      assertThat(operation.call(oracle::ask)).isSameAs(operation.scope());
      Waits.until(() -> consumer.getState() == Thread.State.WAITING);

      operation.cancel();

      assertThat(oracle.interrupted.get(30, SECONDS)).isTrue();
    }
  }

  @Test
  void aConsumerKeepsItsTaskValuesWhileItWaits() {
    TaskLocal<String> tag = new TaskLocal<>();
    new Scope()
        .run(
            () -> {
              Oracle oracle = new Oracle(tag::get);
              tag.set("the consumer's");
              Thread consumer = started(oracle);
              tag.set("the producer's");
              Waits.until(() -> consumer.getState() == Thread.State.WAITING);
              System.gc();

              assertThat(oracle.ask()).isEqualTo("the consumer's");
              assertThat(oracle.stopWasAnInterrupt()).isFalse();
            });
  }
}
