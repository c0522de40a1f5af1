package dev.ambit.conformance;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.ambit.conformance.harness.AmbitOperations;
import dev.ambit.conformance.harness.AmbitScopes;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Catalogues;
import dev.ambit.conformance.harness.Outcome;
import dev.ambit.conformance.harness.Result;
import dev.ambit.conformance.harness.Result.Fault;
import dev.ambit.conformance.harness.Run;
import dev.ambit.conformance.harness.Subject;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import dev.ambit.testing.PreloadingAgent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/**
 * Plays every {@link Catalogue} against Ambit. For any other JDK: {@code -Djdk=24 -DjdkHome=DIR}.
 */
class HandoffTest {
  private final List<Catalogue> catalogues = Catalogues.selected();
  private final List<Jdk> jdks =
      System.getProperty("jdkHome") != null
          ? List.of(new Jdk(Integer.getInteger("jdk"), Path.of(System.getProperty("jdkHome"))))
          : Jdk.installed().stream()
              .filter(jdk -> jdk.version() == Integer.getInteger("jdk", jdk.version()))
              .toList();

  @TestFactory
  Stream<DynamicNode> underTheAgent() {
    return jdks.stream().flatMap(jdk -> play(jdk.toString(), jdk, catalogue -> true, List.of()));
  }

  @TestFactory
  Stream<DynamicNode> whereTheAgentCannotAddFields() {
    Predicate<Catalogue> ofTheJdk = it -> it.getClass().getPackageName().endsWith(".jdk");
    String preloading = PreloadingAgent.option();
    return jdks.stream()
        .flatMap(jdk -> play(jdk + ", classes preloaded", jdk, ofTheJdk, List.of(), preloading));
  }

  @TestFactory
  Stream<DynamicNode> withOtherVersionsOfTheLibraries() {
    return catalogues.stream().flatMap(it -> it.legs().stream()).distinct().flatMap(this::playLeg);
  }

  /** Shows that the scenarios need the agent, and that the core alone leaks nothing. */
  @TestFactory
  Stream<DynamicNode> controlWithoutTheAgent() {
    Jdk jdk = jdks.get(jdks.size() - 1);
    List<Catalogue> chosen = playable(jdk, catalogue -> true);
    if (chosen.isEmpty()) {
      return Stream.empty();
    }
    Run run = Run.of(Run.jvmFor(jdk, chosen), List.of(AmbitScopes.class), chosen);
    String title = jdk + " without the agent";
    Stream<DynamicNode> losses =
        run.results().stream().collect(groupingBy(Result::catalogue)).entrySet().stream()
            .map(
                it ->
                    dynamicTest(it.getKey() + " needs the agent", () -> needsAgent(it.getValue())));
    return Stream.concat(
        Stream.of(report(title, run, fault -> fault.outcome() == Outcome.LOST || fault.inline())),
        losses);
  }

  private static void needsAgent(List<Result> results) {
    assertThat(results)
        .as("Some scenario must fail without the agent, unless it is about staying in the root")
        .anyMatch(result -> result.outcome() != Outcome.OK || result.expectsRoot());
  }

  private Stream<DynamicNode> playLeg(String leg) {
    Predicate<Catalogue> inLeg = catalogue -> catalogue.legs().contains(leg);
    int minimum =
        catalogues.stream().filter(inLeg).mapToInt(Catalogue::minimumJdk).max().orElse(17);
    return jdks.stream()
        .filter(jdk -> jdk.version() >= minimum)
        .limit(1)
        .flatMap(jdk -> play(jdk + ", " + leg, jdk, inLeg, jarsOf(leg), "-Dambit.leg=" + leg));
  }

  private static List<Path> jarsOf(String leg) {
    try (Stream<Path> jars = Files.list(Path.of("target", "legs", leg).toAbsolutePath())) {
      return jars.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Stream<DynamicNode> play(
      String title, Jdk jdk, Predicate<Catalogue> wanted, List<Path> first, String... options) {
    List<Catalogue> chosen = playable(jdk, wanted);
    if (chosen.isEmpty()) {
      return Stream.empty();
    }
    List<Path> classPath = new ArrayList<>(first);
    classPath.addAll(Jvm.currentClassPath());
    Jvm jvm = Run.jvmFor(jdk, chosen).classPath(classPath).options(options).withAgent();
    // Only the first subject meets what a JVM sets up once, so they take turns at being first.
    List<Class<? extends Subject>> subjects =
        jdk.version() == 21
            ? List.of(AmbitScopes.class, AmbitOperations.class)
            : List.of(AmbitOperations.class, AmbitScopes.class);
    return Stream.of(report(title, Run.of(jvm, subjects, chosen), fault -> false));
  }

  private List<Catalogue> playable(Jdk jdk, Predicate<Catalogue> wanted) {
    return catalogues.stream()
        .filter(wanted)
        .filter(it -> it.minimumJdk() <= jdk.version())
        .toList();
  }

  private static DynamicNode report(String title, Run run, Predicate<Fault> allowed) {
    Map<Outcome, Long> counts =
        run.results().stream()
            .collect(groupingBy(Result::outcome, TreeMap::new, Collectors.counting()));
    System.out.println(title + ": " + counts);
    List<DynamicNode> tests = new ArrayList<>();
    for (Result result : run.results()) {
      String name = result.catalogue() + ": " + result.scenario() + " (" + result.subject() + ")";
      tests.add(dynamicTest(name, () -> requireOnly(allowed, result, title + ", " + name)));
    }
    tests.add(dynamicTest("the JVM ends quietly", () -> run.process().requireQuietSuccess()));
    return dynamicContainer(title, tests);
  }

  private static void requireOnly(Predicate<Fault> allowed, Result result, String where) {
    List<Fault> faults = result.faults().stream().filter(allowed.negate()).limit(6).toList();
    if (!faults.isEmpty()) {
      throw new AssertionError(
          faults.stream().map(Fault::toString).collect(joining("; ", where + ": ", "")));
    }
  }
}
