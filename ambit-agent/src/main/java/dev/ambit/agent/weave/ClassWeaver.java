package dev.ambit.agent.weave;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Applies one class's hooks to its class file. Methods without a hook are copied, not parsed. */
public final class ClassWeaver extends ClassVisitor {
  private static final int NO_BODY = Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE | Opcodes.ACC_BRIDGE;

  private final ClassHooks hooks;
  private final @Nullable Class<?> loaded;
  private final ClassWriter writer;

  private boolean addsField;

  String className = "";
  boolean hasFrames;

  /** The descriptor of each instance field that the class declares. */
  final Map<String, String> fields = new HashMap<>();

  final Set<Hook> placed = Collections.newSetFromMap(new IdentityHashMap<>());

  private ClassWeaver(ClassWriter writer, ClassHooks hooks, @Nullable Class<?> loaded) {
    super(Opcodes.ASM9, writer);
    this.writer = writer;
    this.hooks = hooks;
    this.loaded = loaded;
    if (hooks.attaches) {
      requestAttachmentField();
    }
  }

  /**
   * Weaves a class.
   *
   * @param loaded the class if it is loaded, in which case it must keep exactly the fields it has
   * @throws Misfit if a hook finds no place
   */
  public static ClassWeaver weave(ClassHooks hooks, @Nullable Class<?> loaded, byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    ClassWeaver weaver =
        new ClassWeaver(new ClassWriter(reader, ClassWriter.COMPUTE_MAXS), hooks, loaded);
    reader.accept(weaver, ClassReader.EXPAND_FRAMES);
    for (Hook hook : hooks.hooks) {
      if (!hook.optional() && !weaver.placed.contains(hook)) {
        throw new Misfit("there is no place for the hook " + hook.describe(weaver.className));
      }
    }
    return weaver;
  }

  /** Returns whether the class will have the field: one that was loaded without it cannot. */
  boolean requestAttachmentField() {
    addsField = addsField || loaded == null || Attachment.isFieldOf(loaded);
    return addsField;
  }

  public byte[] classFile() {
    return writer.toByteArray();
  }

  @Override
  public void visit(
      int version,
      int access,
      String name,
      @Nullable String signature,
      @Nullable String superName,
      String @Nullable [] interfaces) {
    className = name;
    hasFrames = (version & 0xffff) >= Opcodes.V1_6;
    super.visit(version, access, name, signature, superName, interfaces);
  }

  @Override
  public FieldVisitor visitField(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      @Nullable Object value) {
    if ((access & Opcodes.ACC_STATIC) == 0) {
      fields.put(name, descriptor);
    }
    return super.visitField(access, name, descriptor, signature, value);
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    MethodVisitor out = super.visitMethod(access, name, descriptor, signature, exceptions);
    int skipped = hooks.name().equals(Table.FAMILY) ? NO_BODY | Opcodes.ACC_STATIC : NO_BODY;
    List<Hook> own = new ArrayList<>(0);
    for (Hook hook : hooks.hooks) {
      if ((access & skipped) == 0 && hook.isFor(name, descriptor)) {
        own.add(hook);
      }
    }
    return own.isEmpty() ? out : new MethodWeaver(this, own, access, name, descriptor, out);
  }

  @Override
  public void visitEnd() {
    if (addsField && !fields.containsKey(Attachment.FIELD)) {
      // Private and transient, so that it changes neither a serial form nor a default serial id.
      int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC;
      super.visitField(access, Attachment.FIELD, "Ljava/lang/Object;", null, null).visitEnd();
    }
    super.visitEnd();
  }
}
