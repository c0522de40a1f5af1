package dev.ambit.conformance.harness;

import dev.ambit.testing.Jdk;
import java.util.List;

/**
 * The scenarios for one JDK area or library.
 *
 * <p>To add one, write a public class whose name ends in {@code Catalogue}, anywhere under {@code
 * dev.ambit.conformance}. To play it alone:
 *
 * <pre>
 * mvn -Pquick -pl conformance -am package -Dtest=HandoffTest -Dsurefire.failIfNoSpecifiedTests=false \
 *     -Dcatalogue=Timer,ThreadPool [-Djdk=25] [-Dscenario=cancel] [-Dpatience=5]
 * </pre>
 *
 * <p>Catalogues share a JVM, which must write nothing to standard error.
 */
public interface Catalogue {
  /** Names the scenarios. Only their set-ups may start threads or touch the library. */
  void addTo(Scenarios scenarios);

  /** Returns the oldest JDK that can play it. */
  default int minimumJdk() {
    return 17;
  }

  /**
   * Returns the names of directories under {@code conformance/target/legs}. For each, the catalogue
   * is played once more, on the oldest JDK that it allows, with that directory's jars first on the
   * class path and the system property {@code ambit.leg} set to the name.
   */
  default List<String> legs() {
    return List.of();
  }

  /** Returns options for the JVM, which other catalogues will get too. */
  default List<String> jvmOptions(Jdk jdk) {
    return List.of();
  }

  default String name() {
    return getClass().getSimpleName().replaceFirst("Catalogue$", "");
  }

  /** Where a catalogue puts its scenarios. */
  @FunctionalInterface
  interface Scenarios {
    void add(String name, Scenario scenario);
  }
}
