package dev.ambit.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import dev.ambit.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
  private static Jvm inRoot(Jdk jdk) {
    String zone = "-Duser.timezone=" + Place.ROOT.zone();
    return Jvm.on(jdk).options(zone, "-Duser.language=en", "-Duser.country=US");
  }

  /** Here nearly every library loads after the first scope has set its zone. */
  @TestFactory
  Stream<DynamicNode> onEachJdk() {
    return Jdk.installed().stream()
        .map(
            jdk ->
                ForkedTests.runQuietly(
                    inRoot(jdk).withAgent(), CacheCases.class, JdkCases.class, LogCases.class));
  }

  @TestFactory
  DynamicNode onH2() {
    Jvm jvm = inRoot(Jdk.installed().get(0)).withAgent();
    return ForkedTests.runQuietly(
        jvm.options("-Durl=jdbc:h2:mem:test"), DatabaseCases.class, LibraryCases.class);
  }

  @TestFactory
  DynamicNode onPostgres(@TempDir Path directory) throws IOException {
    try (Postgres server = new Postgres(directory)) {
      Jvm jvm = inRoot(Jdk.current()).withAgent();
      return ForkedTests.runQuietly(jvm.options("-Durl=" + server.url()), DatabaseCases.class);
    }
  }

  /** Prints the day that the root reads from a date which was made in Tokyo. */
  static final class Control {
    public static void main(String[] arguments) throws Exception {
      java.sql.Date day = Place.TOKYO.call(() -> java.sql.Date.valueOf("2026-07-01"));
      TimeZone.setDefault(TimeZone.getTimeZone(Place.ROOT.zone()));
      System.out.print(day);
    }
  }

  @Test
  void withoutTheAgentAChangeOfZoneMovesTheValue() {
    assertThat(inRoot(Jdk.current()).run(Control.class).requireSuccess().out())
        .isEqualTo("2026-06-30");
  }

  /** Uses scopes, and sets the defaults in the root alone until it has printed a line. */
  static final class SetsLate {
    public static void main(String[] arguments) {
      new Scope().run(Place::seen);
      TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
      Locale.setDefault(Locale.UK);
      new Scope().run(Place::seen);
      System.out.println("a scope sets its locale");
      new Scope().run(() -> Locale.setDefault(Locale.GERMANY));
    }
  }

  @Test
  void nothingIsLoadedUntilAScopeSetsADefault() {
    Jvm jvm = inRoot(Jdk.current()).withAgent().options("-verbose:class");
    String[] loaded = jvm.run(SetsLate.class).requireSuccess().out().split("a scope sets", -1);
    String[] names = {"ambient.storage.", "AmbitProcessDefaults"};
    assertThat(loaded[0]).doesNotContain(names);
    assertThat(loaded[1]).contains(names);
  }
}
