package dev.ambit.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The folders depend on each other in one direction. */
class LayoutTest {
  private static final Pattern USE = Pattern.compile("dev\\.ambit\\.agent\\.([a-z.]+)\\.[A-Z]");

  private final Map<String, Set<String>> uses = new TreeMap<>();

  @BeforeEach
  void readImports() throws IOException {
    Path top = Path.of("src/main/java/dev/ambit/agent");
    try (Stream<Path> files = Files.walk(top)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String folder =
            top.relativize(file.getParent()).toString().replace(File.separatorChar, '.');
        USE.matcher(Files.readString(file))
            .results()
            .map(use -> use.group(1))
            .filter(used -> !used.equals(folder) && !used.startsWith("jdk.internal"))
            .forEach(uses.computeIfAbsent(folder, key -> new TreeSet<>())::add);
      }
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
