package dev.ambit.conformance.deployment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import example.app.Main;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.instruction.InvokeInstruction;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Set-ups that cannot work must stop, and say why. */
class RefusalTest extends Deployment {
  @Test
  void aCoreOfAnotherVersion() throws IOException {
    ClassTransform nextLinkage =
        ClassTransform.transformingMethodBodies(
            (code, element) -> {
              if (element instanceof InvokeInstruction call && call.name().equalsString("link")) {
                code.iconst_1().iadd();
              }
              code.with(element);
            });
    Map<String, byte[]> files = Archives.read(Archives.CORE);
    files.replaceAll(
        (name, bytes) ->
            name.matches("dev/ambit/\\w+\\.class")
                ? ClassFile.of().transformClass(ClassFile.of().parse(bytes), nextLinkage)
                : bytes);
    Path core = Archives.write(files, directory.resolve("next-core"));

    Jvm.Result result =
        Jvm.on(Jdk.current()).classPath(List.of(app, core)).withAgent().run(Main.class);

    assertStopped(result, "Use the same version of ambit-agent.jar");
  }

  @Test
  void aJdkWhereAHookHasNoPlace() throws IOException {
    String pool = "java/util/concurrent/ThreadPoolExecutor.class";
    String original = Files.readString(Path.of(URI.create("jrt:/java.base/" + pool)), ISO_8859_1);
    byte[] renamed = original.replace("\0\7getTask", "\0\7another").getBytes(ISO_8859_1);
    Path patch = Archives.write(Map.of(pool, renamed), directory.resolve("patch"));

    Jvm.Result result =
        jvm(Jdk.current()).options("--patch-module=java.base=" + patch).withAgent().run(Main.class);

    assertStopped(
        result,
        "cannot start on JDK " + Runtime.version(),
        "ThreadPoolExecutor",
        "getTask",
        "Use JDK 17");
    assertThat(result.err()).hasLineCount(1);
  }

  @Test
  void agentOptions() {
    Jvm jvm = jvm(Jdk.current()).options("-javaagent:" + Jvm.agentJar() + "=verbose");

    assertStopped(jvm.run(Main.class), "takes no options");
  }

  private static void assertStopped(Jvm.Result result, String... words) {
    assertThat(result.exit()).as("%s", result).isEqualTo(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(words);
  }
}
