package dev.ambit.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.stress.model.AbortRun;
import dev.ambit.stress.model.ModelRun;
import dev.ambit.testing.AgentClasses;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

class ModelTest {
  @ParameterizedTest
  @MethodSource("dev.ambit.testing.Jdk#installed")
  void randomProgramsAgreeWithTheModel(Jdk jdk) {
    String firstSeed = Integer.toString(jdk.version() * 10_000);
    Jvm.Result result = Jvm.on(jdk).withAgent().run(ModelRun.class, "1000", firstSeed);
    assertThat(result.requireQuietSuccess().out()).startsWith("1000 programs");
  }

  @ParameterizedTest
  @MethodSource("dev.ambit.testing.Jdk#installed")
  void randomAbortsAgreeWithTheModel(Jdk jdk) {
    String firstSeed = Integer.toString(jdk.version() * 10_000);
    Jvm.Result result = Jvm.on(jdk).withAgent().run(AbortRun.class, "1000", firstSeed);
    assertThat(result.requireQuietSuccess().out()).startsWith("1000 programs");
  }

  @Test
  void anInterruptThatIsNotTakenBackIsCaught(@TempDir Path directory) throws IOException {
    assertCaught(AbortRun.class, "Interruption", "takeBackUnlessExposed", directory);
  }

  @ParameterizedTest
  @CsvSource({"Detours, toRoot", "LinkedQueues, enqueued", "Threads, daemonSet", "Loops, begin"})
  void aRemovedHookIsCaught(String owner, String action, @TempDir Path directory)
      throws IOException {
    assertCaught(ModelRun.class, owner, action, directory);
  }

  private static void assertCaught(Class<?> model, String owner, String action, Path directory)
      throws IOException {
    Path agent = Files.copy(Jvm.agentJar(), directory.resolve("broken-agent.jar"));
    AgentClasses.edit(agent, "java/lang/Ambit" + owner, bytes -> withEmpty(action, bytes));
    List<Path> withoutAgent =
        Jvm.currentClassPath().stream()
            .filter(entry -> !entry.toString().contains("ambit-agent"))
            .toList();
    Jvm.Result result =
        Jvm.on(Jdk.current())
            .classPath(withoutAgent)
            .options("-javaagent:" + agent)
            .run(model, "1000");
    assertThat(result.out()).contains("differs from the model");
    assertThat(result.exit()).isEqualTo(1);
  }

  /** Makes a method do nothing, and return null if it returns anything. */
  private static byte[] withEmpty(String method, byte[] classFile) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    ClassVisitor emptier =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodVisitor out = super.visitMethod(access, name, descriptor, signature, exceptions);
            if (!name.equals(method)) {
              return out;
            }
            out.visitInsn(Opcodes.ACONST_NULL);
            out.visitInsn(descriptor.endsWith(")V") ? Opcodes.RETURN : Opcodes.ARETURN);
            out.visitMaxs(0, 0);
            return null;
          }
        };
    new ClassReader(classFile).accept(emptier, 0);
    return writer.toByteArray();
  }
}
