package dev.ambit.agent.weave;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** What a class declares, and what its methods call. */
public final class Outline extends ClassVisitor {
  /**
   * One method.
   *
   * @param signature its name and descriptor
   * @param calls each as "owner.name(descriptor)", if the code was read
   */
  public record Member(int access, String signature, List<String> calls) {}

  public final List<Member> methods = new ArrayList<>();

  private Outline() {
    super(Opcodes.ASM9);
  }

  public static Outline of(ClassFile file, boolean withCalls) {
    Outline outline = new Outline();

    int code = withCalls ? ClassReader.SKIP_FRAMES : ClassReader.SKIP_CODE;
    new ClassReader(file.bytes()).accept(outline, code | ClassReader.SKIP_DEBUG);
    return outline;
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    List<String> calls = new ArrayList<>();
    methods.add(new Member(access, name + descriptor, calls));
    return new MethodVisitor(api) {
      @Override
      public void visitMethodInsn(
          int opcode, String owner, String called, String type, boolean isInterface) {
        calls.add(owner + "." + called + type);
      }
    };
  }
}
