package dev.ambit.conformance.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import example.shop.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AuditTest {
  private static final List<String> LINES =
      List.of(
          "carry example.shop.Shop#TENANT",
          "carry example.shop.Shop#NEVER_REMOVED",
          "carry example.shop.Shop#INHERITED",
          "carry example.shop.Shop#TAGS",
          "carry example.shop.Shop#ofAnObject",
          "callback example.shop.Stock#whenRestocked(1)",
          "callback example.shop.Stock#cancel(0)",
          "callback example.shop.Stock#atClosing(0)");

  @TempDir Path directory;

  private static Jvm withOption(Jvm jvm, String option) {
    return jvm.options("-javaagent:" + Jvm.agentJar() + "=" + option);
  }

  private static List<String> rulesIn(Path file) throws IOException {
    return Files.readAllLines(file).stream().filter(line -> line.matches("[^#].*")).toList();
  }

  @ParameterizedTest
  @MethodSource("dev.ambit.testing.Jdk#installed")
  void itChangesNothingAndItsLinesMendTheProgram(Jdk jdk) throws IOException {
    Path file = directory.resolve("META-INF/ambit.rules");
    Jvm audited = withOption(Jvm.on(jdk), "audit:" + file);

    String before = audited.run(Shop.class).requireQuietSuccess().out();

    assertThat(before)
        .isEqualTo(Jvm.on(jdk).withAgent().run(Shop.class).requireQuietSuccess().out())
        .contains("task secret-bob null none secret-ann null null", "secret-ann secret-bob");
    assertThat(rulesIn(file)).containsExactlyInAnyOrderElementsOf(LINES);
    String findings = Files.readString(file);
    assertThat(findings)
        .contains("set at Shop.handle:", "missed at Shop.task:", "given at Stock.atClosing")
        .contains("run by another operation at Stock.lambda", "run by the root at Stock.close")
        .contains("Shop#WORK. Leave it so", "Shop#NESTED_WORK. Leave it so")
        .contains("A scope set the default locale", "The thread \"sweeper-N?carry")
        .doesNotContain("secret", "CACHE", "DEPTH", "FORMAT", "NEVER_READ");

    List<Path> classPath = new ArrayList<>(Jvm.currentClassPath());
    classPath.add(directory);
    String after = audited.classPath(classPath).run(Shop.class).requireQuietSuccess().out();

    assertThat(after.lines())
        .hasSize(5)
        .allMatch(line -> line.matches("\\w+ (secret-\\w+)( \\1)+"));
    assertThat(file).content().startsWith(findings);
    assertThat(rulesIn(file)).containsExactlyInAnyOrderElementsOf(LINES);
  }

  @Test
  void itKeepsWhatTheFileHasAndWorksAfterAnotherCopyOfTheAgent() throws IOException {
    String own = "# Ours\ncarry   example.shop.Shop#TENANT";
    Path file = Files.writeString(directory.resolve("our rules"), own);

    withOption(Jvm.on(Jdk.current()).withAgent(), " Audit: " + file)
        .run(Shop.class)
        .requireQuietSuccess();

    assertThat(file).content().startsWith(own + "\n");
    assertThat(rulesIn(file)).hasSameSizeAs(LINES);
  }

  @Test
  void aFileThatCannotBeWrittenStopsTheJvm() {
    for (String option : List.of("audit:" + directory, "audit:", "audit")) {
      Jvm.Result result = withOption(Jvm.on(Jdk.current()), option).run(Shop.class);

      assertThat(result.exit()).isEqualTo(1);
      assertThat(result.err()).hasLineCount(1).containsAnyOf("cannot write", "audit:FILE");
    }
  }
}
