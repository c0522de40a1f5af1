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
import org.objectweb.asm.Type;

/** Applies hooks to one class file, once. Methods without a hook are copied, not parsed. */
public final class ClassWeaver extends ClassVisitor {
  private static final int NO_BODY = Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE | Opcodes.ACC_BRIDGE;

  private final ClassFile file;
  private final List<Hook> hooks;
  private @Nullable Set<String> only;
  private boolean addsField;
  final String className;
  int version;

  /** The descriptor of each field that the class declares, and an empty one for each method. */
  public final Map<String, String> members = new HashMap<>();

  final Set<Hook> placed = Collections.newSetFromMap(new IdentityHashMap<>());

  public ClassWeaver(ClassFile file, List<Hook> hooks) {
    super(Opcodes.ASM9);
    this.file = file;
    this.hooks = hooks;
    this.className = file.name;
  }

  /** Leaves alone every method whose name and descriptor are not among these. */
  public void restrictTo(Set<String> signatures) {
    only = signatures;
  }

  /** Returns whether the class will have the field: one that was loaded without it cannot. */
  public boolean requestAttachmentField() {
    addsField =
        addsField
            || (file.loaded == null ? !file.isInterface() : Attachment.isFieldOf(file.loaded));
    return addsField;
  }

  /**
   * Replaces the file's bytes, if there is anything to add.
   *
   * @throws Misfit if a hook that is not optional finds no place; the file is then unchanged
   */
  public void weave() {
    ClassReader reader = new ClassReader(file.bytes());
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    cv = writer;
    version = reader.readUnsignedShort(6);
    reader.accept(this, ClassReader.EXPAND_FRAMES);
    for (Hook hook : hooks) {
      if (!hook.optional() && !placed.contains(hook)) {
        throw new Misfit(hook.lack(className));
      }
    }
    if (addsField || !placed.isEmpty()) {
      file.replace(writer.toByteArray());
    }
  }

  @Override
  public FieldVisitor visitField(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      @Nullable Object value) {
    members.put(name, descriptor);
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
    members.putIfAbsent(name, "");
    if ((access & NO_BODY) != 0 || (only != null && !only.contains(name + descriptor))) {
      return out;
    }
    List<Hook> own = new ArrayList<>(0);
    for (Hook hook : hooks) {
      if (hook.isFor(name, descriptor)) {
        if (!hasOperands(hook, access, descriptor)) {
          return out;
        }
        own.add(hook);
      }
    }
    return own.isEmpty() ? out : new MethodWeaver(this, own, access, name, descriptor, out);
  }

  /** An overload that lacks what one hook needs is not the method that was meant. */
  private boolean hasOperands(Hook hook, int access, String descriptor) {
    for (Operand operand : hook.action().operands) {
      if (operand == Operand.THIS || operand == Operand.ATTACHED) {
        if ((access & Opcodes.ACC_STATIC) != 0) {
          return false;
        }
      } else if (operand.kind == Operand.Kind.INTERFACE) {
        Type[] types = Type.getArgumentTypes(descriptor);
        if (operand.index >= types.length || !mayBeInterface(types[operand.index])) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean mayBeInterface(Type type) {
    if (type.getSort() != Type.OBJECT) {
      return false;
    }
    ClassFile declared = ClassFile.read(file.loader, type.getInternalName());
    return declared == null || declared.isInterface();
  }

  @Override
  public void visitEnd() {
    if (addsField && !members.containsKey(Attachment.FIELD)) {
      // Private and transient, so that it changes neither a serial form nor a default serial id.
      int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC;
      super.visitField(access, Attachment.FIELD, "Ljava/lang/Object;", null, null).visitEnd();
    }
    super.visitEnd();
  }
}
