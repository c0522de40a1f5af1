package dev.ambit.web;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Diagnostics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sends the same seeded requests to the same servlets with and without the filter. The status,
 * headers, body, listener calls and all that the servlets see must be equal. A body is withheld
 * until the application reads it, so a thread that waits for one shows as a late response. Behind
 * the filter, every callback must be in its operation, and nothing may be left afterwards.
 *
 * <p>After a reset, a container's own outcome can be a matter of timing. So a request whose
 * outcomes differ is sent again, and fails if the two servers never have one in common.
 */
class DifferentialCases {
  /** For each container. */
  static final int REQUESTS = Integer.getInteger("ambit.web.requests", 200);

  static final long SEED = Long.getLong("ambit.web.seed", 1);

  private static final int BATCH = 2_500;
  private static final int CLIENTS = 40;
  private static final int REPEATS = 8;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** A request, with each server's outcomes so far. */
  private record Comparison(RandomRequest request, List<Trial> plain, List<Trial> filtered) {
    Comparison(long seed) {
      this(new RandomRequest(seed), new ArrayList<>(), new ArrayList<>());
    }

    boolean agrees() {
      return !Collections.disjoint(outcomes(plain), outcomes(filtered));
    }

    private static Set<Object> outcomes(List<Trial> trials) {
      Set<Object> outcomes = new HashSet<>();
      trials.forEach(trial -> outcomes.add(trial.outcome()));
      return outcomes;
    }

    @Override
    public String toString() {
      return "%n%s%n  without: %s%n  with:    %s"
          .formatted(request, outcomes(plain), outcomes(filtered));
    }
  }

  /** The containers run side by side, because much of the time goes in waiting for timeouts. */
  @Test
  @Timeout(value = 1, unit = DAYS)
  void theFilterChangesNothingAndLeavesNothing(@TempDir Path directory) throws Exception {
    long liveBefore = liveOperations();
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Callable<List<String>>> runs = new ArrayList<>();
      for (String container : OnEachContainer.containers()) {
        runs.add(() -> problemsOn(container, directory));
      }
      List<String> problems = new ArrayList<>();
      for (Future<List<String>> run : threads.invokeAll(runs)) {
        problems.addAll(run.get());
      }
      assertThat(problems.size()).as("Problems: %s", problems).isZero();
    } finally {
      threads.shutdown();
    }
    assertThat(eventually(PATIENCE, () -> liveOperations() <= liveBefore))
        .as("Not ended: %s", Diagnostics.liveOperations())
        .isTrue();
  }

  private static long liveOperations() {
    return -Diagnostics.endedCount() + Diagnostics.startedCount();
  }

  private static List<String> problemsOn(String container, Path directory) throws Exception {
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    List<String> problems = new ArrayList<>();
    int sent = 0;
    int repeated = 0;
    try (TrialServer plain = new TrialServer(container, directory, false);
        TrialServer filtered = new TrialServer(container, directory, true)) {
      for (int done = 0; done < REQUESTS && problems.isEmpty(); done += BATCH) {
        List<Comparison> open = new ArrayList<>();
        for (int i = done; i < Math.min(REQUESTS, done + BATCH); i++) {
          open.add(new Comparison(SEED + i));
        }
        sent += open.size();
        for (int round = 0; round <= REPEATS && !open.isEmpty(); round++) {
          repeated += round == 1 ? open.size() : 0;
          List<Trial> trials = send(open, round == 0 ? 1 : 3, plain, filtered, clients);
          problems.addAll(brokenPromises(trials, plain, filtered));
          // Nothing tells when the plain server has made its last call to a listener.
          eventually(
              Duration.ofMillis(100L * round), () -> open.stream().allMatch(Comparison::agrees));
          open.removeIf(Comparison::agrees);
        }
        open.forEach(difference -> problems.add(difference.toString()));
        plain.forgetTrials();
        filtered.forgetTrials();
      }
    } finally {
      clients.shutdown();
    }
    System.out.printf(
        "%s: %d requests to each server, %d sent again, %d problems%n",
        container, sent, repeated, problems.size());
    return problems.stream().limit(10).map(problem -> container + ": " + problem).toList();
  }

  /** Returns the trials behind the filter. */
  private static List<Trial> send(
      List<Comparison> comparisons,
      int times,
      TrialServer plain,
      TrialServer filtered,
      ExecutorService clients)
      throws Exception {
    List<Future<Trial>> futures = new ArrayList<>();
    for (int i = 0; i < times; i++) {
      for (Comparison comparison : comparisons) {
        futures.add(clients.submit(() -> plain.run(comparison.request)));
        futures.add(clients.submit(() -> filtered.run(comparison.request)));
      }
    }
    List<Trial> trials = new ArrayList<>();
    for (int i = 0; i < futures.size(); i += 2) {
      Comparison comparison = comparisons.get(i / 2 % comparisons.size());
      comparison.plain.add(futures.get(i).get());
      Trial trial = futures.get(i + 1).get();
      comparison.filtered.add(trial);
      trials.add(trial);
    }
    return trials;
  }

  private static List<String> brokenPromises(
      List<Trial> trials, TrialServer plain, TrialServer filtered) {
    trials.forEach(Trial::runLateWork);
    BooleanSupplier allEnded = () -> trials.stream().allMatch(Trial::hasEnded);
    if (!eventually(Duration.ofSeconds(4), allEnded)) {
      trials.stream().filter(trial -> !trial.hasEnded()).forEach(Trial::rescue);
      eventually(PATIENCE, allEnded);
    }
    List<String> problems = new ArrayList<>();
    for (Trial trial : trials) {
      if (!trial.hasEnded()) {
        trial.faults.add("the operation did not end");
      }
      if (!trial.faults.isEmpty()) {
        problems.add("%n%s%n  %s%n  %s".formatted(trial.request, trial.faults, trial.outcome()));
      }
    }
    if (!eventually(PATIENCE, () -> leavesNoMoreFiles(filtered, plain))) {
      problems.add(
          "%nFiles left: %s; without the filter: %s"
              .formatted(filtered.temporaryFiles(), plain.temporaryFiles()));
    }
    return problems;
  }

  /** Undertow itself leaves a file of a request that it never finishes. */
  private static boolean leavesNoMoreFiles(TrialServer filtered, TrialServer plain) {
    List<String> left = filtered.temporaryFiles();
    return left.stream().allMatch(name -> name.startsWith("undertow"))
        && left.size() <= plain.temporaryFiles().size();
  }

  private static boolean eventually(Duration limit, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > limit.toNanos()) {
        return false;
      }
      LockSupport.parkNanos(MILLISECONDS.toNanos(25));
    }
    return true;
  }
}
