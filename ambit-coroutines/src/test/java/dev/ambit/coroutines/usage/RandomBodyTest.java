package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.coroutines.Generator;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rewriter against seeded random bodies, as each compiler lays them out. */
class RandomBodyTest {
  private static final int BODIES = Integer.getInteger("ambit.bodies", 80);

  @TempDir private Path directory;

  @ParameterizedTest
  @CsvSource({"javac, -g, 0", "javac, -g:none, 1", "ecj, -g, 2"})
  void aGeneratorDoesWhatItsBodyDoesEagerly(String compiler, String debug, int jdk)
      throws IOException {
    compile(compiler, debug);
    List<Path> classPath = new ArrayList<>(Jvm.currentClassPath());
    classPath.add(directory);
    Jvm.Result result =
        Jvm.on(Jdk.installed().get(jdk % Jdk.installed().size()))
            .withAgent()
            .classPath(classPath)
            .run(RandomBodyRunner.class, Integer.toString(BODIES))
            .requireQuietSuccess();
    assertThat(Long.parseLong(result.out().strip()))
        .as("elements compared")
        .isGreaterThan(50L * BODIES);
  }

  private void compile(String compiler, String debug) throws IOException {
    Path source = directory.resolve(RandomBodySource.CLASS + ".java");
    Files.writeString(source, RandomBodySource.of(BODIES, compiler.equals("javac")));
    String classPath =
        Jvm.join(List.of(Jvm.locationOf(Generator.class), Jvm.locationOf(RandomBodyRunner.class)));
    String[] arguments = {
      debug,
      "-nowarn",
      "-proc:none",
      "--release",
      "17",
      "-cp",
      classPath,
      "-d",
      directory.toString(),
      source.toString()
    };
    StringWriter messages = new StringWriter();
    PrintWriter out = new PrintWriter(messages);
    boolean compiled =
        compiler.equals("ecj")
            ? BatchCompiler.compile(arguments, out, out, null)
            : ToolProvider.findFirst("javac").orElseThrow().run(out, out, arguments) == 0;
    assertThat(compiled).as(messages::toString).isTrue();
  }
}
