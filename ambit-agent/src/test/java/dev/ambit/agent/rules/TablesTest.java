package dev.ambit.agent.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.agent.BuiltClasses;
import dev.ambit.agent.weave.ClassFile;
import dev.ambit.agent.weave.Hook;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Fails the build on a table that has a bad line, names a helper wrongly, or is never read. */
class TablesTest {
  private static final Path SOURCES = Path.of("src/main/java/dev/ambit/agent");

  @BeforeAll
  static void letTablesNameHelpers() throws IOException {
    BuiltClasses.addAsHelpers();
  }

  private static List<Path> files(String ending) throws IOException {
    try (Stream<Path> files = Files.walk(SOURCES)) {
      return files.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }

  static Stream<String> tables() throws IOException {
    return files(".rules").stream()
        .map(file -> SOURCES.relativize(file).toString().replace(File.separatorChar, '/'));
  }

  @ParameterizedTest
  @MethodSource("tables")
  void aTableFindsItsHelpersAndFitsThisJdk(String table) {
    List<Feature> features = Table.read(table, "no.Such");

    assertThat(features.isEmpty() && Table.hooksIn(table).isEmpty()).isFalse();
    for (Feature feature : features) {
      for (ClassHooks hooks : feature.classes.values()) {
        ClassFile file = ClassFile.read(null, hooks.name);
        if (file != null) {
          hooks.weaverOf(file).weave();
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("tables")
  void aTableIsNamedInTheSourceOrEachOfItsClassesLoadsIt(String table) throws IOException {
    for (Path source : files(".java")) {
      if (Files.readString(source).contains('"' + table + '"')) {
        return;
      }
    }
    for (Feature feature : Table.read(table, "")) {
      assertThat(feature.packages).allMatch(prefix -> prefix.length() >= Libraries.KEY_LENGTH);
      assertThat(feature.classes.keySet())
          .isNotEmpty()
          .allMatch(name -> Stream.of(feature.packages).anyMatch(name::startsWith));
    }
  }

  @Test
  void eachKindOfLineMeansWhatThePageSays() {
    List<Feature> features = Table.read("rules/every-line.rules", "");

    assertThat(features)
        .map(it -> it.need + " " + it.name + " " + it.incidental + " " + List.of(it.packages))
        .containsExactly("OPTIONAL A library false [a/b/, a/Main]", "SHORTCUT late true []");
    assertThat(features.get(0).consequence).isEqualTo("it is slow");
    assertThat(features.get(0).classes.values().stream().map(TablesTest::describe))
        .containsExactly(
            "a/b/Pool null [size, run] [put ENTRY issue, offer ENTRY issue,"
                + " put BEFORE .add drop, offer BEFORE .add drop, ?take RETURN drop]",
            "a/b/c/One a/Main [] [one AFTER x.y capture]",
            "a/b/c/Two a/Main [] [two AFTER x.y capture]",
            "a/b/New a/b/Marker [] [on(Z ENTRY callback since a/b/Marker,"
                + " renamed THROW drop formerly old]");
    List<Hook> ofPool = features.get(0).in("a/b/Pool").hooks;
    assertThat(ofPool.get(2).chain()).isSameAs(ofPool.get(0).chain());
    assertThat(ofPool.get(4).chain()).isNotSameAs(ofPool.get(0).chain());
    assertThat(features.get(1).classes).containsOnlyKeys("a/b/OnEveryJdk", "a/b/WithThread");
  }

  private static String describe(ClassHooks type) {
    Stream<String> hooks =
        type.hooks.stream()
            .map(
                hook ->
                    (hook.optional() ? "?" : "")
                        + (hook.method() + " " + hook.point() + " " + hook.site()).strip()
                        + " "
                        + hook.action().name()
                        + labelled(" since ", hook.versions().since())
                        + labelled(" formerly ", hook.versions().formerly()));
    return type.name + " " + type.marker + " " + type.needed + " " + hooks.toList();
  }

  private static String labelled(String label, @Nullable String value) {
    return value == null ? "" : label + value;
  }

  @ParameterizedTest
  @CsvSource({
    "wrong-helper, Tokens has no public static isue with 1 parameters",
    "wrong-word, shred is no verb",
    "extra-word, SHARED",
    "after-action, not an action",
    "no-condition, only divert has an if",
    "wrong-variable, there is no variable"
  })
  void aBadLineIsRefusedWithItsPlace(String name, String cause) {
    assertThatThrownBy(() -> Table.read("rules/" + name + ".rules", ""))
        .hasMessageContainingAll(name + ".rules", "a.B#run", cause);
  }
}
