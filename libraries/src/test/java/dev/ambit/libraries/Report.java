package dev.ambit.libraries;

import dev.ambit.conformance.harness.AmbitOperations;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Catalogues;
import dev.ambit.conformance.harness.Result;
import dev.ambit.conformance.harness.Result.Fault;
import dev.ambit.conformance.harness.Run;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Plays one package's catalogues with operations, and prints a line for each scenario and totals.
 *
 * <p>It reads the properties {@code catalogue}, {@code scenario}, {@code patience} and {@code
 * ambit.agent.jar}, and two of its own: {@code ambit.core.jar} goes first on the class path, and
 * {@code details} prints the faults.
 */
public final class Report {
  /** What a scenario showed. One that is not right may show several things. */
  private enum Verdict {
    RIGHT,
    LOST,
    WRONG,
    NEVER_ENDS,
    RETAINED,
    BROKEN;

    static Verdict of(Fault fault) {
      return switch (fault.outcome()) {
        case OK -> RIGHT;
        case LOST -> LOST;
        case WRONG -> WRONG;
        case RETAINED -> fault.detail().endsWith("did not end") ? NEVER_ENDS : RETAINED;
        case CHANGED -> BROKEN;
      };
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  private Report() {}

  /** Takes the name of a package below this one, such as {@code cases}; plays on this JDK. */
  public static void main(String[] arguments) {
    print(play(Jdk.current(), arguments[0]));
  }

  public static Jdk newestJdk() {
    return Jdk.installed().get(Jdk.installed().size() - 1);
  }

  /** Returns the selected catalogues in and under some packages below this one. */
  public static List<Catalogue> catalogues(String... subpackages) {
    List<String> prefixes =
        Stream.of(subpackages).map(it -> Report.class.getPackageName() + "." + it + ".").toList();
    List<Catalogue> found =
        Catalogues.selected().stream()
            .filter(it -> prefixes.stream().anyMatch(it.getClass().getName()::startsWith))
            .toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException("No selected catalogue is in " + prefixes);
    }
    return found;
  }

  /**
   * Plays the selected catalogues in and under a package below this one, under the agent, in one
   * JVM.
   */
  public static Run play(Jdk jdk, String subpackage) {
    List<Catalogue> chosen =
        catalogues(subpackage).stream().filter(it -> it.minimumJdk() <= jdk.version()).toList();
    List<Path> classPath = new ArrayList<>(Jvm.currentClassPath());
    String core = System.getProperty("ambit.core.jar");
    if (core != null) {
      classPath.add(0, Path.of(core));
    }
    // All the sets share a class path, where one library's JDBC driver loads in the others' runs.
    List<Catalogue> neighbours = catalogues(subpackage.replaceFirst("\\..*", ""));
    Jvm jvm = Run.jvmFor(jdk, neighbours).classPath(classPath).withAgent();
    return Run.of(jvm, List.of(AmbitOperations.class), chosen);
  }

  /** Prints the results, and fails if the JVM did not get through them all. */
  public static void print(Run run) {
    boolean details = Boolean.getBoolean("details");
    Map<Verdict, Integer> totals = new EnumMap<>(Verdict.class);
    for (Result result : run.results()) {
      Set<Verdict> verdicts = EnumSet.noneOf(Verdict.class);
      result.faults().forEach(fault -> verdicts.add(Verdict.of(fault)));
      if (verdicts.isEmpty()) {
        verdicts.add(Verdict.RIGHT);
      }
      verdicts.forEach(verdict -> totals.merge(verdict, 1, Integer::sum));
      String words = verdicts.stream().map(Verdict::toString).collect(Collectors.joining(", "));
      System.out.printf("%-28s %s: %s%n", words, result.catalogue(), result.scenario());
      if (details) {
        result.faults().stream().limit(4).forEach(it -> System.out.print(it.toString().indent(4)));
      }
    }
    System.out.println(
        Stream.of(Verdict.values())
            .map(verdict -> totals.getOrDefault(verdict, 0) + " " + verdict)
            .collect(Collectors.joining(", ", run.results().size() + " scenarios: ", "")));
    if (details) {
      System.out.println(run.process());
    }
    run.process().requireSuccess();
  }
}
