package dev.ambit.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The folders depend on each other in one direction, through their code and their tables. */
class LayoutTest {
  private static final Pattern USE = Pattern.compile("dev\\.ambit\\.agent\\.([a-z.]+)\\.[A-Z]");

  private static final Pattern TABLE = Pattern.compile("([a-z/]+)/(?!index)[\\w-]+\\.rules");

  /** A call of a helper, in a table or in a string. */
  private static final Pattern ACTION = Pattern.compile("[ \"]([A-Z]\\w+)\\.\\w+\\(");

  private final Map<String, Set<String>> uses = new TreeMap<>();

  @BeforeEach
  void readImports() throws IOException {
    Path top = Path.of("src/main/java/dev/ambit/agent");
    List<Path> files;
    try (Stream<Path> all = Files.walk(top)) {
      files = all.filter(Files::isRegularFile).toList();
    }
    Map<String, String> folders = new HashMap<>();
    for (Path file : files) {
      String folder = top.relativize(file.getParent()).toString().replace(File.separatorChar, '.');
      folders.put(file.getFileName().toString(), folder);
    }
    for (Path file : files) {
      String folder = top.relativize(file.getParent()).toString().replace(File.separatorChar, '.');
      String text = Files.readString(file);
      Stream.of(
              USE.matcher(text).results().map(use -> use.group(1)),
              TABLE.matcher(text).results().map(use -> use.group(1).replace('/', '.')),
              ACTION.matcher(text).results().map(use -> folders.get(use.group(1) + ".java")))
          .flatMap(used -> used)
          .filter(used -> used != null && !used.equals(folder) && !used.startsWith("jdk.internal"))
          .forEach(uses.computeIfAbsent(folder, key -> new TreeSet<>())::add);
    }
  }

  @Test
  void theWeaverAndTheVerbsKnowNoFeature() {
    assertThat(uses.get("weave")).isEmpty();
    assertThat(uses.get("rules")).containsExactly("weave");
  }

  @Test
  void onlyStartUpKnowsALibrary() {
    uses.remove("boot");
    assertThat(uses)
        .allSatisfy(
            (folder, used) ->
                assertThat(used).as(folder).noneMatch(it -> it.startsWith("libraries")));
  }

  @Test
  void thereIsNoCircle() {
    Set<String> settled = new HashSet<>();
    for (int round = 0; round < uses.size(); round++) {
      uses.forEach(
          (folder, used) -> {
            if (settled.containsAll(used)) {
              settled.add(folder);
            }
          });
    }
    uses.keySet().removeAll(settled);
    assertThat(uses).as("The folders that are in a circle, or use one").isEmpty();
  }
}
