package dev.ambit.conformance.harness;

import dev.ambit.conformance.harness.Stage.Remains;
import dev.ambit.testing.Gc;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * The main class of a fork: plays catalogues and writes their results to a file.
 *
 * <p>A full collection for each scenario would take most of the run. So all the scenarios of a
 * catalogue are played, then checked for retained operations together, and only then torn down.
 */
final class Player {
  private static final String ONLY = System.getProperty("scenario", "");

  private final ScheduledExecutorService watchdog = new ScheduledThreadPoolExecutor(1);
  private final ObjectOutputStream results;

  private Player(ObjectOutputStream results) {
    this.results = results;
  }

  /** Takes the file, then the subjects' and the catalogues' classes, each joined by commas. */
  public static void main(String[] arguments) {
    Logger.getLogger("").setLevel(Level.WARNING);
    try (var results = new ObjectOutputStream(Files.newOutputStream(Path.of(arguments[0])))) {
      Player player = new Player(results);
      for (String subjectName : arguments[1].split(",", -1)) {
        Subject subject = Catalogues.instantiate(subjectName, Subject.class);
        for (String catalogue : arguments[2].split(",", -1)) {
          player.play(subject, Catalogues.instantiate(catalogue, Catalogue.class));
        }
      }
    } catch (Throwable failure) {
      System.getLogger("conformance").log(System.Logger.Level.ERROR, "Could not play", failure);
      System.exit(1);
    }
    System.exit(0); // Libraries leave threads running.
  }

  private void play(Subject subject, Catalogue catalogue) throws IOException {
    Map<String, Stage> stages = new LinkedHashMap<>();
    catalogue.addTo(
        (name, scenario) -> {
          if (name.contains(ONLY) && stages.put(name, stage(subject, scenario)) != null) {
            throw new IllegalArgumentException("Two scenarios are called " + name);
          }
        });
    checkRemains(List.copyOf(stages.values()));
    for (Map.Entry<String, Stage> played : stages.entrySet()) {
      Stage stage = played.getValue();
      watch(stage, stage::tearDown);
      results.writeObject(stage.result(catalogue.name(), played.getKey()));
    }
    results.flush();
  }

  private Stage stage(Subject subject, Scenario scenario) {
    Stage stage = new Stage(subject);
    watch(stage, () -> stage.play(scenario));
    return stage;
  }

  /** Interrupts a step that hangs. */
  private void watch(Stage stage, Runnable step) {
    long limit = Waits.PATIENCE.toSeconds() * 3;
    Future<?> alarm =
        watchdog.scheduleWithFixedDelay(
            Thread.currentThread()::interrupt, limit, 1, TimeUnit.SECONDS);
    step.run();
    alarm.cancel(false);
    stage.check(!Thread.interrupted(), "The thread that played the scenario was interrupted");
  }

  private static void checkRemains(List<Stage> stages) {
    // The ends come first, so that none of them can owe anything to a collection.
    long deadline = System.nanoTime() + Waits.PATIENCE.toNanos();
    for (Stage stage : stages) {
      for (Remains remains : stage.remains()) {
        if (!Waits.opens(remains.ended(), Duration.ofNanos(deadline - System.nanoTime()))) {
          stage.fault(Outcome.RETAINED, remains.name() + " did not end");
        }
      }
    }
    List<Remains> all = stages.stream().flatMap(stage -> stage.remains().stream()).toList();
    Gc.collectUntil(
        () -> all.stream().allMatch(it -> it.identity().refersTo(null)), Waits.PATIENCE);
    for (Stage stage : stages) {
      for (Remains remains : stage.remains()) {
        if (!remains.identity().refersTo(null)) {
          stage.fault(Outcome.RETAINED, remains.name() + " was not collected");
        }
      }
    }
  }
}
