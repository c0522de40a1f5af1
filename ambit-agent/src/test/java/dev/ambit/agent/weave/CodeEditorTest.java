package dev.ambit.agent.weave;

import static dev.ambit.agent.weave.Action.call;
import static dev.ambit.agent.weave.Hook.Point.AFTER;
import static dev.ambit.agent.weave.Hook.Point.BEFORE;
import static dev.ambit.agent.weave.Hook.Point.CATCH;
import static dev.ambit.agent.weave.Hook.Point.ENTRY;
import static dev.ambit.agent.weave.Hook.Point.RETURN;
import static dev.ambit.agent.weave.Hook.Point.WRITE;
import static dev.ambit.agent.weave.Operand.SAVED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.agent.BuiltClasses;
import dev.ambit.agent.rules.ClassHooks;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Edits real and unusual code, and has ASM and the JVM's verifier judge the result. */
public class CodeEditorTest {
  private static final String ANY = "?" + Hook.ALL_CODE;
  private static final String ODD_NAME = "n(\0é\uD83D\uDE00";

  /** What the hooks call. */
  public static final class Toucher {
    private Toucher() {}

    public static void touch() {}

    public static Object keep(Object value) {
      return value;
    }
  }

  private static ClassHooks atEveryPoint() {
    Action touch = call(Toucher.class, "touch");
    return new ClassHooks("")
        .method(ANY)
        .on(ENTRY, touch)
        .on(RETURN, touch)
        .on(CATCH, touch)
        .on(BEFORE, ".get", touch)
        .on(AFTER, ".append", touch)
        .on(AFTER, ".<init>", touch)
        .on(WRITE, "e", touch);
  }

  private static ClassHooks withSavedAndHandlers() {
    Action keep = call(Toucher.class, "keep", SAVED);
    return atEveryPoint().around(keep, keep).around(keep, keep);
  }

  private static byte[] woven(byte[] bytes, ClassHooks hooks) {
    ClassFile file = new ClassFile(null, new ClassReader(bytes).getClassName(), null, bytes);
    hooks.weaverOf(file).weave();
    return file.bytes();
  }

  /** Returns a part of the compiler, which is rich in switches, handlers and wide methods. */
  private static Map<String, byte[]> realClasses() throws IOException {
    Map<String, byte[]> classes = new HashMap<>();
    Path folder = Path.of(URI.create("jrt:/jdk.compiler/com/sun/tools/javac/jvm"));
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        byte[] bytes = Files.readAllBytes(file);
        classes.put(new ClassReader(bytes).getClassName().replace('/', '.'), bytes);
      }
    }
    assertThat(classes).hasSizeGreaterThan(50);
    return classes;
  }

  @BeforeAll
  static void letHooksCallTheHelper() throws IOException {
    BuiltClasses.addAsHelpers(Toucher.class);
  }

  @Test
  void everyJumpHandlerLineAndVariableStaysWithItsInstruction() throws IOException {
    realClasses().values().forEach(CodeEditorTest::assertOnlyHooksAreAdded);
  }

  @Test
  void theFramesOfRealCodeStayTrue() throws Exception {
    Map<String, byte[]> classes = realClasses();
    classes.replaceAll((name, bytes) -> woven(bytes, withSavedAndHandlers()));
    ClassLoader loader = loaderOf(classes);
    for (String name : classes.keySet()) {
      // This has the JVM verify it.
      Class<?> type = loader.loadClass(name);
      assertThat(type.getDeclaredConstructors()).allMatch(it -> it.getDeclaringClass() == type);
    }
  }

  @Test
  void wideJumpsWideVariablesAndOddNames() throws Exception {
    byte[] bytes =
        generate(
            Opcodes.V17,
            code -> {
              Label far = new Label();
              code.visitInsn(Opcodes.ICONST_3);
              code.visitVarInsn(Opcodes.ISTORE, 300);
              code.visitIincInsn(300, 1000);
              code.visitVarInsn(Opcodes.ILOAD, 300);
              code.visitJumpInsn(Opcodes.IFNE, far);
              pad(code, 40_000);
              code.visitInsn(Opcodes.ICONST_0);
              code.visitInsn(Opcodes.IRETURN);
              code.visitLabel(far);
              code.visitVarInsn(Opcodes.ILOAD, 300);
            });

    assertOnlyHooksAreAdded(bytes);
    ClassHooks byName = new ClassHooks("").method(ODD_NAME).on(ENTRY, call(Toucher.class, "touch"));
    assertThat(run(woven(woven(bytes, byName), withSavedAndHandlers()))).isEqualTo(1003);
  }

  @Test
  void subroutinesOfOldCompilers() throws Exception {
    byte[] bytes =
        generate(
            Opcodes.V1_4,
            code -> {
              Label routine = new Label();
              Label after = new Label();
              code.visitJumpInsn(Opcodes.JSR, routine);
              code.visitJumpInsn(Opcodes.GOTO, after);
              code.visitInsn(Opcodes.ICONST_0);
              code.visitInsn(Opcodes.IRETURN);
              code.visitLabel(routine);
              code.visitVarInsn(Opcodes.ASTORE, 0);
              code.visitVarInsn(Opcodes.RET, 0);
              code.visitLabel(after);
              code.visitInsn(Opcodes.ICONST_5);
            });

    assertThat(run(woven(bytes, withSavedAndHandlers()))).isEqualTo(5);
  }

  @Test
  void codeThatWouldOutgrowTheFormatIsRefused() {
    byte[] full =
        generate(
            Opcodes.V17,
            code -> {
              pad(code, 65_533);
              code.visitInsn(Opcodes.ICONST_0);
            });
    byte[] longJump =
        generate(
            Opcodes.V17,
            code -> {
              Label far = new Label();
              code.visitInsn(Opcodes.ICONST_1);
              code.visitJumpInsn(Opcodes.IFNE, far);
              pad(code, Short.MAX_VALUE - 5);
              code.visitInsn(Opcodes.ICONST_0);
              code.visitInsn(Opcodes.IRETURN);
              code.visitLabel(far);
              code.visitInsn(Opcodes.ICONST_1);
            });

    assertThatThrownBy(() -> woven(full, atEveryPoint())).hasMessageContaining("too many bytes");
    assertThatThrownBy(() -> woven(longJump, atEveryPoint())).hasMessageContaining("too long");
  }

  private static void pad(MethodVisitor code, int bytes) {
    for (int i = 0; i < bytes; i++) {
      code.visitInsn(Opcodes.NOP);
    }
  }

  /** Makes a class with one method, which returns the int that the body leaves on the stack. */
  private static byte[] generate(int version, Consumer<MethodVisitor> body) {
    ClassWriter type =
        new ClassWriter(
            version == Opcodes.V17 ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS);
    type.setComputeLimits(Integer.MAX_VALUE, Integer.MAX_VALUE);
    type.visit(version, Opcodes.ACC_PUBLIC, "Made", null, "java/lang/Object", null);
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;
    String name = version == Opcodes.V17 ? ODD_NAME : "run";
    MethodVisitor code = type.visitMethod(access, name, "()I", null, null);
    body.accept(code);
    code.visitInsn(Opcodes.IRETURN);
    code.visitMaxs(0, 0);
    return type.toByteArray();
  }

  private static Object run(byte[] made) throws ReflectiveOperationException {
    return loaderOf(Map.of("Made", made)).loadClass("Made").getDeclaredMethods()[0].invoke(null);
  }

  private static ClassLoader loaderOf(Map<String, byte[]> classes) {
    return new ClassLoader(CodeEditorTest.class.getClassLoader()) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
          return loaded;
        }
        byte[] bytes = classes.get(name);
        if (bytes == null && name.startsWith("com.sun.tools.")) {
          bytes = ClassFile.read(getParent(), name.replace('.', '/')).bytes();
        }
        return bytes == null
            ? super.loadClass(name, resolve)
            : defineClass(name, bytes, 0, bytes.length);
      }
    };
  }

  private static void assertOnlyHooksAreAdded(byte[] original) {
    List<MethodNode> before = methodsOf(original);
    List<MethodNode> after = methodsOf(woven(original, atEveryPoint()));
    assertThat(after).hasSameSizeAs(before);
    for (int i = 0; i < before.size(); i++) {
      int ownLocals = before.get(i).maxLocals;
      assertThat(listing(after.get(i), ownLocals))
          .as(before.get(i).name)
          .isEqualTo(listing(before.get(i), ownLocals));
    }
  }

  private static List<MethodNode> methodsOf(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, ClassReader.SKIP_FRAMES);
    return type.methods;
  }

  /** Lists a method without its hooks. A label is the number of the instruction that follows it. */
  private static List<Object> listing(MethodNode method, int ownLocals) {
    List<Object> lines = new ArrayList<>();
    Map<LabelNode, Integer> places = new HashMap<>();
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof LabelNode label) {
        places.put(label, lines.size());
      } else if (node instanceof VarInsnNode use) {
        if (use.var < ownLocals) {
          lines.add(List.of(use.getOpcode(), use.var));
        }
      } else if (node instanceof MethodInsnNode call) {
        if (!call.owner.equals(Type.getInternalName(Toucher.class))) {
          lines.add(call.owner + call.name + call.desc);
        }
      } else if (node.getOpcode() >= 0) {
        lines.add(node.getOpcode());
      }
    }
    List<LabelNode> uses = new ArrayList<>();
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof JumpInsnNode jump) {
        uses.add(jump.label);
      } else if (node instanceof LineNumberNode line) {
        uses.add(line.start);
        lines.add(line.line);
      } else if (node instanceof TableSwitchInsnNode table) {
        uses.add(table.dflt);
        uses.addAll(table.labels);
        lines.add(List.of(table.min, table.max));
      } else if (node instanceof LookupSwitchInsnNode lookup) {
        uses.add(lookup.dflt);
        uses.addAll(lookup.labels);
        lines.add(lookup.keys);
      }
    }
    method.tryCatchBlocks.forEach(it -> uses.addAll(List.of(it.start, it.end, it.handler)));
    method.tryCatchBlocks.forEach(it -> lines.add(it.type));
    if (method.localVariables != null) {
      method.localVariables.forEach(it -> uses.addAll(List.of(it.start, it.end)));
    }
    uses.forEach(label -> lines.add(places.get(label)));
    return lines;
  }
}
