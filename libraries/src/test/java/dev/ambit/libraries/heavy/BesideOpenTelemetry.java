package dev.ambit.libraries.heavy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.conformance.harness.AmbitOperations;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Outcome;
import dev.ambit.conformance.harness.Result;
import dev.ambit.conformance.harness.Run;
import dev.ambit.conformance.harness.Subject;
import dev.ambit.conformance.peers.Judge;
import dev.ambit.conformance.peers.OpenTelemetrySubject;
import dev.ambit.libraries.Report;
import dev.ambit.testing.Jvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Plays this module's catalogues and the {@link Gaps} under Ambit's agent and OpenTelemetry's, with
 * nothing wrapped. It prints a line for each scenario, and fails where only OpenTelemetry is right,
 * but for {@link Gaps#DELIBERATE}. {@code docs/comparison.md} has the command.
 */
class BesideOpenTelemetry {
  private static final Path AGENT =
      Jvm.projectRoot().resolve("libraries/target/heavy/opentelemetry-javaagent.jar");

  @Test
  void ambitIsRightWhereverOpenTelemetryIs() {
    List<Catalogue> catalogues = new ArrayList<>(Report.catalogues("cases", "heavy"));
    catalogues.add(new Gaps());
    Jvm plain = Run.jvmFor(Report.newestJdk(), catalogues);
    Jvm peer =
        OpenTelemetrySubject.underAgent(plain, AGENT)
            .options("-Dpatience=" + Long.getLong("patience", 15));
    Map<String, Outcome> ours = play(plain.withAgent(), AmbitOperations.class, catalogues);
    Map<String, Outcome> theirs = play(peer, OpenTelemetrySubject.class, catalogues);
    play(peer.options(OpenTelemetrySubject.ALL_EXECUTORS), OpenTelemetrySubject.class, catalogues)
        .forEach((key, second) -> theirs.merge(key, second, (a, b) -> a.compareTo(b) < 0 ? a : b));

    System.out.printf("%-9s %-14s%n", "Ambit", "OpenTelemetry");
    ours.forEach((key, it) -> System.out.printf("%-9s %-14s %s%n", it, theirs.get(key), key));
    System.out.println("Ambit " + totals(ours) + ", OpenTelemetry " + totals(theirs));
    assertThat(ours.keySet())
        .isNotEmpty()
        .filteredOn(key -> ours.get(key) != Outcome.OK && theirs.get(key) == Outcome.OK)
        .isSubsetOf("Gaps: " + Gaps.DELIBERATE);
  }

  private static Map<String, Outcome> play(
      Jvm jvm, Class<? extends Subject> subject, List<Catalogue> catalogues) {
    Run run = Run.of(jvm, List.of(subject), catalogues);
    run.process().requireSuccess();
    Map<String, Outcome> outcomes = new LinkedHashMap<>();
    for (Result result : run.results()) {
      outcomes.put(result.catalogue() + ": " + result.scenario(), Judge.review(result).outcome());
    }
    return outcomes;
  }

  private static Map<Outcome, Long> totals(Map<String, Outcome> outcomes) {
    return outcomes.values().stream()
        .collect(Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting()));
  }
}
