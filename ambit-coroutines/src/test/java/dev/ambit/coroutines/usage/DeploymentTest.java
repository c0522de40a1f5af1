package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ambit.Scope;
import dev.ambit.coroutines.Generator;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import org.jacoco.agent.rt.RT;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.tools.ExecFileLoader;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;

/** The rewriter beside other tools, and in the ways that a program can be launched. */
class DeploymentTest {
  private static final String EVENS = "0[2] late";
  private static final List<Path> AMBIT =
      List.of(Jvm.locationOf(Scope.class), Jvm.locationOf(Generator.class));

  private final Jvm jvm = Jvm.on(Jdk.current());

  @TempDir private Path directory;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void jacocoSeesTheLinesThatRan(boolean jacocoFirst) throws IOException {
    Path data = directory.resolve("jacoco.exec");
    String jacoco = "-javaagent:" + Jvm.locationOf(RT.class) + "=includes=*Evens*,destfile=" + data;
    Jvm both = jacocoFirst ? jvm.options(jacoco).withAgent() : jvm.withAgent().options(jacoco);
    assertThat(both.run(Evens.class).requireQuietSuccess().out()).isEqualTo(EVENS);

    ExecFileLoader runs = new ExecFileLoader();
    runs.load(data.toFile());
    CoverageBuilder coverage = new CoverageBuilder();
    try (InputStream in = Evens.class.getResourceAsStream("Evens.class")) {
      new Analyzer(runs.getExecutionDataStore(), coverage).analyzeClass(in, "Evens");
    }
    IMethodCoverage body =
        coverage.getClasses().iterator().next().getMethods().stream()
            .filter(method -> method.getName().equals("emitEvens"))
            .findAny()
            .orElseThrow();
    assertThat(
            IntStream.rangeClosed(body.getFirstLine(), body.getLastLine())
                .filter(line -> body.getLine(line).getStatus() == ICounter.NOT_COVERED))
        .containsExactly(body.getFirstLine() + 2);
  }

  @Test
  void mockitoCanSpyOnAClassWhoseGeneratorIsSuspended() {
    Jvm both = jvm.withAgent().options("-javaagent:" + Jvm.locationOf(Mockito.class));
    assertThat(both.run(Evens.class, "spy").requireSuccess().out()).isEqualTo("0[0, 2, 4][2] late");
  }

  static final class NoGenerator {
    public static void main(String[] arguments) {
      new Scope().run(System.out::println);
    }
  }

  @Test
  void aProgramWithoutGeneratorsNeverLoadsTheRewriter() {
    Jvm verbose = jvm.withAgent().options("-verbose:class");
    assertThat(verbose.run(NoGenerator.class).requireSuccess().out())
        .contains("dev.ambit.agent.generators.GeneratorWeaver")
        .doesNotContain("dev.ambit.agent.generators.BodyRewriter", "dev.ambit.agent.asm.tree");
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  /** Compiles the class {@code app.Main} with the given statements, and any other sources. */
  private Path compile(String statements, String pathOption, Path... more) throws IOException {
    Path classes = directory.resolve("classes");
    Path main =
        Files.writeString(
            directory.resolve("Main.java"),
            "package app; import dev.ambit.coroutines.*; public class Main {"
                + " public static void main(String[] arguments) { "
                + statements
                + " } }");
    List<Path> path = new ArrayList<>(AMBIT);
    path.add(Jvm.locationOf(Nullable.class));
    List<String> arguments =
        new ArrayList<>(
            List.of("-g", "-d", classes.toString(), pathOption, Jvm.join(path), main.toString()));
    for (Path source : more) {
      arguments.add(source.toString());
    }
    tool("javac", arguments.toArray(String[]::new));
    return classes;
  }

  private static List<Path> withAmbit(Path application) {
    return List.of(application, AMBIT.get(0), AMBIT.get(1));
  }

  @Test
  void onTheModulePathAndWithNothingOfTheJdkOpened() throws IOException {
    Path module =
        Files.writeString(
            directory.resolve("module-info.java"), "module app { requires dev.ambit.coroutines; }");
    String program =
        """
        Generator<Object> lazy = Generator.of(out -> out.emit(Fiber.suspend("suspended ")));
        Fiber<Object> fiber = new Fiber<>(lazy::next);
        System.out.print(fiber.start());
        fiber.resume("resumed ");
        System.out.print(fiber.getReturn());
        Module base = Object.class.getModule(), ambit = Fiber.class.getModule();
        System.out.print(base.isOpen("java.lang", ambit) || base.isExported("jdk.internal.vm", ambit));
        """;
    String path = Jvm.join(withAmbit(compile(program, "-p", module)));
    Jvm.Result result =
        jvm.withAgent().classPath(List.of()).launch("-p", path, "-m", "app/app.Main");
    assertThat(result.requireQuietSuccess().out()).isEqualTo("suspended resumed false");
  }

  @Test
  void aVariableMayHoldAnObjectOfAClassThatTheBodyCannotName() throws IOException {
    Path library =
        Files.writeString(
            directory.resolve("Library.java"),
            "package library; public class Library { static class Secret {}"
                + " public static Secret secret() { return new Secret(); } }");
    String program =
        """
        Generator.of(out -> { Object secret = library.Library.secret(); out.emit(1); out.emit(secret != null); })
            .forEach(System.out::print);
        """;
    Jvm launcher = jvm.withAgent().classPath(withAmbit(compile(program, "-cp", library)));
    assertThat(launcher.launch("app.Main").requireQuietSuccess().out()).isEqualTo("1true");
  }

  @Test
  void aBodyThatOutgrowsTheJvmsLimitIsRefusedAndItsNeighbourStillWorks() throws IOException {
    String program =
        "System.out.print(Generator.of(out -> out.emit(1)).next());"
            + "Generator.of(out -> { long a = 1, b = 2, c = 3; "
            + "out.emit(null);".repeat(2_000)
            + "});";
    Jvm.Result result =
        jvm.withAgent().classPath(withAmbit(compile(program, "-cp"))).launch("app.Main");
    assertThat(result.out()).isEqualTo("1");
    assertThat(result.err()).contains("Main.java:1", "Split it");
  }

  @Test
  void aClassFromTheAotCacheIsRewrittenAfterItWasLoaded() throws IOException {
    assumeTrue(Jdk.current().version() >= 25);
    String program =
        """
        Generator.Body<Integer> body = out -> { for (int n = 0; n < 3; n++) out.emit(n); };
        if (dev.ambit.Scope.isAgentActive()) System.err.print(Generator.of(body).stream().toList());
        """;
    Path jar = directory.resolve("app.jar");
    tool("jar", "cf", jar.toString(), "-C", compile(program, "-cp").toString(), "app");
    List<Path> jars = new ArrayList<>(List.of(jar));
    for (Path entry : AMBIT) {
      Path packed = Files.isDirectory(entry) ? directory.resolve(jars.size() + ".jar") : entry;
      if (Files.isDirectory(entry)) {
        tool("jar", "cf", packed.toString(), "-C", entry.toString(), ".");
      }
      jars.add(packed);
    }
    // The cache cannot be used while the JDK's own classes are verified.
    Jvm cached = jvm.classPath(jars).options("-Xverify:remote", "--add-modules=java.instrument");
    Path cache = directory.resolve("app.aot");
    cached.options("-XX:AOTCacheOutput=" + cache).launch("app.Main").requireSuccess();
    Jvm.Result result =
        cached
            .options("-XX:AOTCache=" + cache, "-XX:AOTMode=on", "-verbose:class")
            .withAgent()
            .launch("app.Main");
    assertThat(result.requireSuccess().out())
        .contains("app.Main source: shared objects file")
        .contains("app.Main source: __VM_RedefineClasses__");
    assertThat(result.err()).isEqualTo("[0, 1, 2]");
  }
}
