package dev.ambit.benchmarks.harness;

import dev.ambit.benchmarks.harness.Player.Turn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ToDoubleFunction;

/**
 * The turns that some subjects took side by side.
 *
 * <p>A shared machine's speed drifts by more than most costs measured here, and two JVMs compile
 * the same code differently. So each subject gets several JVMs, all are alive at once, and in each
 * round every one works for a moment while the rest wait. The order is the first JVM of each
 * subject, then the second of each, and so on; every other round goes backwards.
 */
final class Match {
  /** Starts a subject's JVM. */
  interface Entry {
    Player start(Subject subject) throws IOException;
  }

  private record Seat(Subject subject, Player player, List<Turn> turns) {}

  private final List<Seat> seats = new ArrayList<>();
  private final Set<Subject> lost = ConcurrentHashMap.newKeySet();

  private Match() {}

  static Match play(List<Subject> subjects, int jvms, int rounds, Entry entry)
      throws IOException, InterruptedException {
    Match match = new Match();
    Queue<Player> started = new ConcurrentLinkedQueue<>();
    try {
      match.seat(subjects, jvms, entry, started);
      System.err.print("taking turns, ");
      List<Seat> order = new ArrayList<>(match.seats);
      for (int round = 0; round < rounds; round++) {
        for (Seat seat : order) {
          seat.turns.add(seat.player.play());
        }
        Collections.reverse(order);
      }
      return match;
    } finally {
      started.forEach(Player::close);
    }
  }

  private void seat(List<Subject> subjects, int jvms, Entry entry, Queue<Player> started)
      throws IOException, InterruptedException {
    List<Callable<List<Seat>>> preparations = new ArrayList<>();
    for (int jvm = 0; jvm < jvms; jvm++) {
      for (Subject subject : subjects) {
        preparations.add(() -> prepare(subject, entry, started));
      }
    }
    try (ExecutorService cores =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
      for (Future<List<Seat>> prepared : cores.invokeAll(preparations)) {
        seats.addAll(prepared.get());
      }
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    }
  }

  /** Returns no seat for a peer that loses its context. For Ambit that is a failure. */
  private List<Seat> prepare(Subject subject, Entry entry, Queue<Player> started)
      throws IOException, InterruptedException {
    if (lost(subject)) {
      return List.of();
    }
    Player player = entry.start(subject);
    started.add(player);
    try {
      player.prepare();
      return List.of(new Seat(subject, player, new ArrayList<>()));
    } catch (Fork.ContextLost e) {
      if (subject.isAmbit()) {
        throw e;
      }
      lost.add(subject);
      return List.of();
    }
  }

  boolean lost(Subject subject) {
    return lost.contains(subject);
  }

  Series nanos(Subject subject) {
    return series(subject, Turn::nanos);
  }

  Series series(Subject subject, ToDoubleFunction<Turn> quantity) {
    return new Series(
        seats.stream()
            .filter(seat -> seat.subject.equals(subject))
            .map(seat -> seat.turns.stream().mapToDouble(quantity).toArray())
            .toArray(double[][]::new));
  }
}
