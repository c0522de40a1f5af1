package dev.ambit.conformance.jdk;

import static java.util.concurrent.TimeUnit.DAYS;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import java.util.Date;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;

/** {@link Timer}. */
public final class TimerCatalogue implements Catalogue {
  private static final long NEVER = DAYS.toMillis(1);

  @Override
  @SuppressWarnings("JavaUtilDate") // Timer takes nothing else.
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "schedule after a delay",
        stage -> {
          Supplier<Timer> timer = lazyTimer(stage);
          return turn -> timer.get().schedule(stage.keep(task(turn.wrap(turn.probe()))), 1);
        });
    scenarios.add(
        "schedule at a time",
        stage -> {
          Supplier<Timer> timer = lazyTimer(stage);
          return turn -> timer.get().schedule(task(turn.wrap(turn.probe())), new Date(0));
        });
    scenarios.add(
        "a task made by one operation and scheduled by another",
        stage -> {
          Supplier<Timer> timer = lazyTimer(stage);
          return turn -> {
            TimerTask[] made = new TimerTask[1];
            Runnable probe = turn.wrap(turn.probe());
            turn.asOther(other -> made[0] = task(probe));
            timer.get().schedule(made[0], 0);
          };
        });
    scenarios.add(
        "periodic tasks run in the root",
        stage -> {
          Supplier<Timer> timer = lazyTimer(stage);
          return turn -> {
            timer.get().schedule(task(turn.rootProbe(2)), 0, 10);
            timer.get().scheduleAtFixedRate(task(turn.rootProbe(2)), 0, 10);
          };
        });
    scenarios.add(
        "the handler of a task that throws, and the tasks that die with the timer",
        stage ->
            turn -> {
              Timer timer = stage.keep(new Timer());
              WrappedProbe handled = turn.callback();
              timer.schedule(stage.keep(task(() -> {})), NEVER);
              timer.schedule(
                  task(
                      turn.wrap(
                          () -> {
                            stage
                                .keep(Thread.currentThread())
                                .setUncaughtExceptionHandler((thread, failure) -> handled.run());
                            ThreadCatalogue.fail();
                          })),
                  0);
            });
    scenarios.add(
        "a cancelled task keeps nothing",
        stage -> {
          Supplier<Timer> timer = lazyTimer(stage);
          return turn -> {
            TimerTask task = stage.keep(task(() -> {}));
            timer.get().schedule(task, NEVER);
            task.cancel();
          };
        });
    scenarios.add(
        "the tasks of a cancelled timer keep nothing",
        stage ->
            turn -> {
              Timer timer = stage.keep(new Timer());
              timer.schedule(stage.keep(task(() -> {})), NEVER);
              timer.cancel();
            });
  }

  private static Supplier<Timer> lazyTimer(Stage stage) {
    return stage.lazy(
        () -> {
          Timer timer = new Timer();
          stage.atEnd(timer::cancel);
          return timer;
        });
  }

  private static TimerTask task(Runnable body) {
    return new TimerTask() {
      @Override
      public void run() {
        body.run();
      }
    };
  }
}
