package dev.ambit.demo;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Counts what the driver found. One thread uses it. */
final class Scoreboard {
  private static final class Tally {
    int right;
    int lost;
    int wrong;

    boolean isPerfect() {
      return lost + wrong == 0;
    }
  }

  private final Map<Carrier, Tally> carriers = new EnumMap<>(Carrier.class);
  private final Map<String, Tally> checks = new LinkedHashMap<>();
  private int users;
  private int inFlight;
  private int requests;
  private int borrowed;
  private int leftOpen;

  /** Judges a line from {@link Carrier#readAll}. A carrier that it lacks has lost the user. */
  void reads(String user, String line) {
    for (Carrier carrier : Carrier.values()) {
      String prefix = carrier.label + "=";
      String read =
          Stream.of(line.split(" "))
              .filter(pair -> pair.startsWith(prefix))
              .map(pair -> pair.substring(prefix.length()))
              .findFirst()
              .orElse(Carrier.NOBODY);
      Tally tally = tally(carrier);
      if (read.equals(user)) {
        tally.right++;
      } else if (read.equals(Carrier.NOBODY)) {
        tally.lost++;
      } else {
        tally.wrong++;
      }
    }
  }

  private Tally tally(Carrier carrier) {
    return carriers.computeIfAbsent(carrier, absent -> new Tally());
  }

  void check(String name, boolean passed) {
    Tally tally = checks.computeIfAbsent(name, absent -> new Tally());
    if (passed) {
      tally.right++;
    } else {
      tally.wrong++;
    }
  }

  void inFlight(int users, int inFlight) {
    this.users = users;
    this.inFlight = inFlight;
  }

  void connections(int requests, int borrowed, int leftOpen) {
    this.requests = requests;
    this.borrowed = borrowed;
    this.leftOpen = leftOpen;
  }

  boolean ambitPassed() {
    return tally(Carrier.AMBIT).isPerfect()
        && checks.values().stream().allMatch(Tally::isPerfect)
        && borrowed == requests
        && leftOpen == 0;
  }

  String report() {
    StringBuilder out = new StringBuilder();
    line(
        out,
        "%,d users, %,d of them in flight at once. Each is looked up in a shared pool, a virtual",
        users,
        inFlight);
    line(
        out,
        "thread, a cached future, a worker that the first user started, and work after the response.%n");
    line(out, "%-24s%8s%8s%8s", "", "right", "lost", "wrong");
    carriers.forEach(
        (carrier, tally) ->
            line(out, "%-24s%,8d%,8d%,8d", carrier.label, tally.right, tally.lost, tally.wrong));
    line(out, "");
    checks.forEach(
        (name, tally) -> line(out, "%s: %,d of %,d", name, tally.right, tally.right + tally.wrong));
    line(
        out,
        "Connections: %,d borrowed by %,d requests, %,d left open",
        borrowed,
        requests,
        leftOpen);
    return out.toString();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void line(StringBuilder out, String format, Object... values) {
    out.append(String.format(Locale.ROOT, format, values)).append(System.lineSeparator());
  }
}
