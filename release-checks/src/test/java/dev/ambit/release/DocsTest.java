package dev.ambit.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DocsTest {
  private static final Path ROOT = Jvm.projectRoot();
  private static final Pattern EXAMPLE =
      Pattern.compile("(?s)(?:<!-- example: (\\S+) -->\\s*)?```java\\R(.*?)```");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)[^)]*\\)");

  static List<Path> pages() throws IOException {
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      return Stream.concat(top, docs).filter(file -> file.toString().endsWith(".md")).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyJavaExampleIsCompiledCode(Path page) throws IOException {
    for (Matcher example = EXAMPLE.matcher(Files.readString(page)); example.find(); ) {
      assertThat(example.group(1))
          .as("A Java block needs an <!-- example: FILE --> line before it:%n%s", example.group(2))
          .isNotNull();
      assertThat(codeLines(Files.readString(ROOT.resolve(example.group(1)))))
          .containsSequence(codeLines(example.group(2)));
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFile(Path page) throws IOException {
    for (Matcher link = LINK.matcher(Files.readString(page)); link.find(); ) {
      assertThat(page.resolveSibling(link.group(1))).exists();
    }
  }

  private static List<String> codeLines(String code) {
    return code.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
  }
}
