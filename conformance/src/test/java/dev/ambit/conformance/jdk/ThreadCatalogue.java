package dev.ambit.conformance.jdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import dev.ambit.conformance.harness.Waits;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;

/** Platform threads. */
public final class ThreadCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "new Thread", stage -> turn -> stage.keep(new Thread(turn.wrap(turn.probe()))).start());
    scenarios.add(
        "a subclass that overrides run",
        stage ->
            turn -> {
              WrappedProbe probe = turn.callback();
              Thread thread =
                  new Thread() {
                    @Override
                    public void run() {
                      probe.run();
                    }
                  };
              stage.keep(thread).start();
            });
    scenarios.add(
        "without inherited thread locals",
        stage -> turn -> new Thread(null, turn.wrap(turn.probe()), "plain", 0, false).start());
    scenarios.add(
        "started by another operation",
        stage ->
            turn -> {
              Thread thread = new Thread(turn.wrap(turn.probe()));
              turn.asOther(other -> thread.start());
            });
    scenarios.add(
        "a thread's thread, after its owner has closed",
        stage ->
            turn -> {
              Runnable last = delayed(turn, turn.heldProbe());
              new Thread(turn.wrap(() -> new Thread(turn.wrap(last)).start())).start();
            });
    scenarios.add(
        "the handler of an uncaught exception",
        stage ->
            turn -> {
              WrappedProbe probe = turn.heldCallback();
              Thread thread = stage.keep(new Thread(delayed(turn, ThreadCatalogue::fail)));
              thread.setUncaughtExceptionHandler((failed, failure) -> probe.run());
              thread.start();
            });
    scenarios.add("never started", stage -> turn -> assertThat(new Thread().isAlive()).isFalse());
    scenarios.add(
        "started twice",
        stage ->
            turn -> {
              Thread thread = stage.keep(new Thread(turn.wrap(delayed(turn, turn.heldProbe()))));
              thread.start();
              assertThatThrownBy(thread::start).isInstanceOf(IllegalThreadStateException.class);
            });
    scenarios.add(
        "run called as a plain method",
        stage ->
            turn -> {
              Runnable[] made = new Runnable[1];
              Probe probe = turn.probe();
              turn.asOther(other -> made[0] = new Thread(probe));
              made[0].run();
            });
    scenarios.add(
        "a daemon flag that is inherited or cleared",
        stage -> {
          ExecutorService daemons = stage.executor(new ForkJoinPool(1));
          return turn -> {
            Probe probe = turn.probe(2);
            daemons.execute(
                () -> {
                  new Thread(turn.wrap(probe)).start();
                  Thread cleared = new Thread(turn.wrap(probe));
                  cleared.setDaemon(false);
                  cleared.start();
                });
          };
        });
  }

  /** Returns a task that waits until the turn's operation has been closed. */
  static Runnable delayed(Turn turn, Runnable task) {
    CountDownLatch closed = new CountDownLatch(1);
    turn.afterwards(closed::countDown);
    return () -> {
      Waits.await(closed);
      task.run();
    };
  }

  static void fail() {
    throw new UnsupportedOperationException("on purpose");
  }
}
