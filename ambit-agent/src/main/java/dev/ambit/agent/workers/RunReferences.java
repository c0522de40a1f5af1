package dev.ambit.agent.workers;

import dev.ambit.agent.weave.ClassFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Points {@code Runnable::run} at {@link Tasks#run}, as no agent is shown a lambda's own class. */
final class RunReferences extends ClassVisitor {
  private RunReferences(ClassWriter writer) {
    super(Opcodes.ASM9, writer);
  }

  /** A serializable lambda is not one: its class checks the name of what it calls. */
  static boolean isOne(Handle bootstrap, Object[] arguments) {
    return bootstrap.getName().equals("metafactory")
        && arguments.length > 1
        && arguments[1] instanceof Handle target
        && target.getOwner().equals(TaskSites.RUNNABLE)
        && target.getName().equals("run");
  }

  static void redirect(ClassFile file) {
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(file.bytes()).accept(new RunReferences(writer), 0);
    file.replace(writer.toByteArray());
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    return new MethodVisitor(
        api, super.visitMethod(access, name, descriptor, signature, exceptions)) {
      @Override
      public void visitInvokeDynamicInsn(
          String implemented, String factory, Handle bootstrap, Object... arguments) {
        Object[] changed = arguments.clone();
        // A reference that is bound to one task must capture exactly what its target takes.
        if (isOne(bootstrap, arguments) && factory.startsWith("()")) {
          String tasks = Type.getInternalName(Tasks.class);
          changed[1] =
              new Handle(Opcodes.H_INVOKESTATIC, tasks, "run", "(Ljava/lang/Runnable;)V", false);
        }
        super.visitInvokeDynamicInsn(implemented, factory, bootstrap, changed);
      }
    };
  }
}
