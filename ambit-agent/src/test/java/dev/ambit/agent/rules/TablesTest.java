package dev.ambit.agent.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.agent.adoption.Carry;
import dev.ambit.agent.weave.ClassFile;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Fails the build on a table that names a helper wrongly, or that nothing installs. */
class TablesTest {
  private static final Path CLASSES = Path.of("target/classes");

  private static List<Path> files(Path directory, String pattern) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(file -> file.getFileName().toString().matches(pattern)).toList();
    }
  }

  static List<Class<?>> tables() throws Exception {
    List<Class<?>> tables = new ArrayList<>();
    for (Path file : files(CLASSES, ".*Hooks(\\$\\w+)?\\.class")) {
      String name =
          CLASSES
              .relativize(file)
              .toString()
              .replace(File.separatorChar, '.')
              .replace(".class", "");
      Class<?> type = Class.forName(name, false, Table.class.getClassLoader());
      if (Table.class.isAssignableFrom(type)) {
        tables.add(type);
      }
    }
    return tables;
  }

  static List<Path> ruleFiles() throws IOException {
    return files(CLASSES, ".*\\.rules");
  }

  @ParameterizedTest
  @MethodSource("tables")
  void aTableFindsItsHelpersAndFitsThisJdk(Class<?> type) throws Exception {
    for (Table table : make(type)) {
      assertThat(table.classes()).isNotEmpty();
      for (ClassHooks hooks : table.classes()) {
        ClassFile file = ClassFile.read(null, hooks.name());
        if (file != null) {
          hooks.weaverOf(file).weave();
        }
      }
    }
    assertIsUsed(type.getSimpleName());
  }

  /** Calls a class's factory methods or, if it has none, its simplest constructor. */
  private static List<Table> make(Class<?> type) throws Exception {
    List<Table> made = new ArrayList<>();
    for (Method method : type.getMethods()) {
      if (method.getDeclaringClass() == type
          && Table.class.isAssignableFrom(method.getReturnType())) {
        made.add((Table) method.invoke(null));
      }
    }
    if (made.isEmpty()) {
      Constructor<?> constructor =
          Stream.of(type.getDeclaredConstructors())
              .min(Comparator.comparingInt(Constructor::getParameterCount))
              .orElseThrow();
      constructor.setAccessible(true);
      Object[] arguments =
          Collections.nCopies(constructor.getParameterCount(), PrintStream.class).toArray();
      made.add((Table) constructor.newInstance(arguments));
    }
    return made;
  }

  @ParameterizedTest
  @MethodSource("ruleFiles")
  void aRuleFileHasNoBadLine(Path file) throws IOException {
    List<Form> forms = new ArrayList<>(List.of(Verb.values()));
    forms.add(new Carry());

    assertThat(RuleFile.ofLibrary(file.toUri().toURL(), forms).classes()).isNotEmpty();
    assertIsUsed(file.getFileName().toString());
  }

  private static void assertIsUsed(String name) throws IOException {
    StringBuilder sources = new StringBuilder();
    for (Path source : files(Path.of("src/main/java"), ".*\\.java")) {
      sources.append(Files.readString(source));
    }
    Pattern use = Pattern.compile("new (\\w+\\.)?" + name + "\\(|[\"/]" + name + "\"");
    assertThat(use.matcher(sources).find()).as("Something installs %s", name).isTrue();
  }
}
