package dev.ambit.conformance.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.AgentClasses;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.reflect.AccessFlag;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

class JarContentsTest {
  private static List<ClassModel> classesOf(Path jar) throws IOException {
    List<byte[]> classes = new ArrayList<>();
    for (Map.Entry<String, byte[]> file : Archives.read(jar).entrySet()) {
      if (file.getKey().endsWith(".class")) {
        classes.add(file.getValue());
      } else if (file.getKey().endsWith("/helpers")) {
        classes.addAll(AgentClasses.inBundle(file.getValue()).values());
      }
    }
    return classes.stream().map(ClassFile.of()::parse).toList();
  }

  @Test
  void theAgentJarHoldsNothingThatCouldClashWithAnApplication() throws IOException {
    assertThat(Archives.read(Jvm.agentJar()).keySet())
        .contains("dev/ambit/agent/Premain.class", "META-INF/ambit/helpers")
        .allMatch(
            name ->
                name.matches(
                    "dev/ambit/agent/.*\\.class|META-INF/ambit/(\\w+/\\w+/)?helpers"
                        + "|dev/ambit/agent/.*\\.rules|META-INF/(MANIFEST.MF|(LICENSE|NOTICE).*|maven/dev.ambit/.*)"));
    assertThat(classesOf(Jvm.agentJar()))
        .map(type -> type.thisClass().asInternalName())
        .contains("java/lang/AmbitHandoff")
        .allMatch(name -> name.matches("dev/ambit/agent/.*|java/lang/Ambit[^/]*"));
  }

  @Test
  void theAgentsManifestAddsNothingToAnyPath() throws IOException {
    try (JarFile jar = new JarFile(Jvm.agentJar().toFile())) {
      assertThat(jar.getManifest().getMainAttributes().keySet())
          .map(Object::toString)
          .contains("Premain-Class", "Can-Retransform-Classes", "Implementation-Version")
          .doesNotContain("Boot-Class-Path", "Class-Path");
    }
  }

  @Test
  void whatTheAgentDefinesInJavaBaseRefersToNoClassOutsideTheJdk() throws IOException {
    List<String> used = new ArrayList<>();
    for (ClassModel type : classesOf(Jvm.agentJar())) {
      if (type.thisClass().asInternalName().startsWith("java/")) {
        type.constantPool()
            .forEach(
                entry -> {
                  if (entry instanceof ClassEntry named && !named.asSymbol().isArray()) {
                    used.add(named.asInternalName());
                  }
                });
      }
    }

    assertThat(used).isNotEmpty().allMatch(name -> name.matches("(java|jdk|sun)/.*"));
  }

  /** The installer has the JVM's instrumentation. */
  @Test
  void noPublicMethodInJavaBaseGivesTheInstallerAway() throws IOException {
    assertThat(
            classesOf(Jvm.agentJar()).stream()
                .filter(type -> type.thisClass().asInternalName().startsWith("java/"))
                .flatMap(type -> type.methods().stream())
                .filter(method -> method.methodType().stringValue().endsWith("/AmbitAgent;")))
        .isNotEmpty()
        .noneMatch(method -> method.flags().has(AccessFlag.PUBLIC));
  }

  @Test
  void bothJarsRunOnJava17() throws IOException {
    for (Path jar : List.of(Jvm.agentJar(), Archives.CORE)) {
      assertThat(classesOf(jar)).allMatch(type -> type.majorVersion() <= ClassFile.JAVA_17_VERSION);
    }
  }

  /** The agent can change only the bodies of a class that was loaded before it. */
  @Test
  void outsideTheEngineNoDeclarationOfTheCoreMentionsAnEngineType() throws IOException {
    List<String> declarations = new ArrayList<>();
    for (ClassModel type : classesOf(Archives.CORE)) {
      String name = type.thisClass().asInternalName();
      if (!name.startsWith("dev/ambit/engine/")) {
        declarations.add(name + " extends " + type.superclass() + type.interfaces());
        type.fields()
            .forEach(it -> declarations.add(name + "." + it.fieldName() + " " + it.fieldType()));
        type.methods()
            .forEach(it -> declarations.add(name + "." + it.methodName() + it.methodType()));
      }
    }

    assertThat(declarations)
        .contains("dev/ambit/Scope.run(Ljava/lang/Runnable;)V")
        .anyMatch(
            declaration ->
                declaration.contains("extends") && declaration.contains("java/lang/AutoCloseable"))
        .noneMatch(declaration -> declaration.contains("dev/ambit/engine/"));
  }
}
