package dev.ambit.conformance.jdk;

import static dev.ambit.conformance.jdk.ThreadCatalogue.delayed;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import dev.ambit.conformance.harness.Waits;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;

/** Virtual threads, thread builders and thread-per-task executors. */
public final class VirtualThreadCatalogue implements Catalogue {
  @Override
  public int minimumJdk() {
    return 21;
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // Yielding is one of the ways to change carrier.
  public void addTo(Scenarios scenarios) {
    Map<String, Function<Runnable, Thread>> starters = new TreeMap<>();
    starters.put("startVirtualThread", Thread::startVirtualThread);
    starters.put("ofVirtual().start", task -> Thread.ofVirtual().start(task));
    starters.put("ofPlatform().start", task -> Thread.ofPlatform().start(task));
    starters.put(
        "ofVirtual() without inherited thread locals",
        task -> Thread.ofVirtual().inheritInheritableThreadLocals(false).start(task));
    starters.forEach(
        (name, starter) ->
            scenarios.add(
                name,
                stage ->
                    turn -> stage.keep(starter.apply(turn.wrap(delayed(turn, turn.heldProbe()))))));
    scenarios.add(
        "made by a factory and started by another operation",
        stage -> {
          ThreadFactory factory = Thread.ofVirtual().factory();
          return turn -> {
            Thread thread = stage.keep(factory.newThread(turn.wrap(turn.probe())));
            thread.setDaemon(true);
            turn.asOther(other -> thread.start());
          };
        });
    scenarios.add(
        "after sleeping, yielding and being woken by another operation",
        stage ->
            turn -> {
              WrappedProbe probe = turn.callback(3);
              CountDownLatch woken = new CountDownLatch(1);
              Runnable body =
                  () -> {
                    LockSupport.parkNanos(1_000_000);
                    probe.run();
                    Thread.yield();
                    probe.run();
                    Waits.await(woken);
                    probe.run();
                  };
              Thread thread = Thread.startVirtualThread(turn.wrap(body));
              Waits.until(() -> thread.getState() == Thread.State.TIMED_WAITING);
              turn.asOther(other -> woken.countDown());
            });
    scenarios.add(
        "waking a long-lived virtual thread gives it nothing",
        stage -> {
          BlockingQueue<InfrastructureCatalogue.Job> work = new LinkedBlockingQueue<>();
          stage.atEnd(Thread.startVirtualThread(InfrastructureCatalogue.loop(work))::interrupt);
          return turn -> work.add(new InfrastructureCatalogue.Job(turn.rootProbe()));
        });
    scenarios.add(
        "the handler of an uncaught exception",
        stage ->
            turn -> {
              WrappedProbe probe = turn.heldCallback();
              stage.keep(
                  Thread.ofVirtual()
                      .uncaughtExceptionHandler((failed, failure) -> probe.run())
                      .start(delayed(turn, ThreadCatalogue::fail)));
            });
    scenarios.add(
        "platform threads of a builder's factory, or made daemons, are in the root",
        stage ->
            turn -> {
              Thread.ofPlatform().factory().newThread(turn.rootProbe()).start();
              Thread.ofPlatform().daemon().start(turn.rootProbe());
            });
    addExecutors(scenarios);
  }

  private static void addExecutors(Scenarios scenarios) {
    Map<String, Supplier<ExecutorService>> executors = new TreeMap<>();
    executors.put("a virtual thread per task", Executors::newVirtualThreadPerTaskExecutor);
    executors.put(
        "a platform thread per task",
        () -> Executors.newThreadPerTaskExecutor(Executors.defaultThreadFactory()));
    executors.put(
        "a daemon thread per task",
        () -> Executors.newThreadPerTaskExecutor(InfrastructureCatalogue::daemon));
    executors.put(
        "a pool of virtual threads",
        () -> Executors.newFixedThreadPool(2, Thread.ofVirtual().factory()));
    executors.put(
        "a scheduled pool of virtual threads",
        () -> Executors.newScheduledThreadPool(2, Thread.ofVirtual().factory()));
    executors.forEach(
        (name, factory) ->
            scenarios.add(
                name,
                stage -> {
                  ExecutorService executor = stage.executor(factory.get());
                  return turn -> {
                    ThreadPoolCatalogue.submitInEveryWay(stage, turn, executor);
                    executor.execute(delayed(turn, turn.heldProbe()));
                  };
                }));
    scenarios.add(
        "a thread-per-task executor that rejects",
        stage -> {
          ExecutorService executor = stage.executor(Executors.newVirtualThreadPerTaskExecutor());
          executor.shutdown();
          return turn ->
              assertThatThrownBy(() -> executor.execute(() -> {}))
                  .isInstanceOf(RejectedExecutionException.class);
        });
  }
}
