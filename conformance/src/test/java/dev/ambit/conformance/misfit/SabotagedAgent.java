package dev.ambit.conformance.misfit;

import static java.lang.constant.ConstantDescs.CD_String;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ambit.testing.AgentClasses;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** A copy of the agent with a {@link Saboteur} in it, or with some other fault. */
final class SabotagedAgent {
  private static final ClassDesc SABOTEUR = ClassDesc.of(Saboteur.class.getName());
  private static final String HOOKS = "dev/ambit/agent/rules/ClassHooks";

  private final Path jar;

  SabotagedAgent(Path directory) throws IOException {
    jar = Files.copy(Jvm.agentJar(), Files.createTempDirectory(directory, "").resolve("agent.jar"));
    String saboteur = Saboteur.class.getName().replace('.', '/') + ".class";
    try (FileSystem files = FileSystems.newFileSystem(jar)) {
      Files.createDirectories(files.getPath(saboteur).getParent());
      Files.copy(Jvm.locationOf(Saboteur.class).resolve(saboteur), files.getPath(saboteur));
    }
    prepend(
        "dev/ambit/agent/rules/Feature",
        "in",
        code ->
            code.aload(1)
                .invokestatic(SABOTEUR, "type", MethodTypeDesc.of(CD_String, CD_String))
                .astore(1));
    ClassDesc names = CD_String.arrayType();
    prepend(
        HOOKS,
        "method",
        code ->
            code.aload(0)
                .getfield(ClassDesc.ofInternalName(HOOKS), "name", CD_String)
                .aload(1)
                .invokestatic(SABOTEUR, "methods", MethodTypeDesc.of(names, CD_String, names))
                .astore(1));
  }

  /** Puts code at the start of a method. */
  void prepend(String className, String method, Consumer<CodeBuilder> start) throws IOException {
    CodeTransform prepending =
        new CodeTransform() {
          @Override
          public void atStart(CodeBuilder code) {
            start.accept(code);
          }

          @Override
          public void accept(CodeBuilder code, CodeElement element) {
            code.with(element);
          }
        };
    ClassTransform transform =
        ClassTransform.transformingMethodBodies(
            it -> it.methodName().equalsString(method), prepending);
    AgentClasses.edit(
        jar,
        className,
        bytes -> ClassFile.of().transformClass(ClassFile.of().parse(bytes), transform));
  }

  /** Makes a class ask the JDK for a member that is not there. */
  void rename(String className, String member) throws IOException {
    String other = "_" + member.substring(1);
    AgentClasses.edit(
        jar,
        className,
        bytes -> new String(bytes, ISO_8859_1).replace(member, other).getBytes(ISO_8859_1));
  }

  /** Adds this agent to a JVM, where it will list its rows. */
  Jvm listing(Jvm jvm) {
    List<Path> others =
        Jvm.currentClassPath().stream()
            .filter(entry -> !entry.toString().contains("ambit-agent"))
            .toList();
    return jvm.classPath(others).options("-javaagent:" + jar);
  }

  Jvm hiding(List<String> rows, Jvm jvm) {
    return listing(jvm).options("-Dhide=" + String.join(",", rows));
  }

  /** Returns the rows that a JVM listed. No version can rename a constructor. */
  static List<String> rowsIn(Jvm.Result listing) {
    return listing
        .out()
        .lines()
        .filter(line -> line.startsWith("ROW ") && !line.endsWith("<init>"))
        .map(line -> line.substring(4))
        .distinct()
        .toList();
  }
}
