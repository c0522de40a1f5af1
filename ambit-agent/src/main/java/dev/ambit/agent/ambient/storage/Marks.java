package dev.ambit.agent.ambient.storage;

import java.util.BitSet;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Where the stretches of one method begin and end.
 *
 * <p>A place is the number of a call, a jump or a field access, counting only those. Hooks can be
 * put at calls but not at jumps, so each place first gets a call of an empty method.
 */
final class Marks {
  private static final String HELPER = Type.getInternalName(ProcessDefaults.class);

  /** Calls that are a stretch by themselves. */
  final BitSet calls = new BitSet();

  /** Jumps at which a stretch begins if the value that they test is null or false. */
  final BitSet tests = new BitSet();

  /** Places before which a stretch ends. Every exit of the method ends it too. */
  final BitSet ends = new BitSet();

  boolean isEmpty() {
    return calls.isEmpty() && tests.isEmpty();
  }

  /** Returns a visitor that copies the method and adds the marks. */
  MethodVisitor writingTo(MethodVisitor out) {
    return new MethodVisitor(Opcodes.ASM9, out) {
      private int place = -1;

      private void advance() {
        if (ends.get(++place)) {
          mark("markEnd", "()V");
        }
      }

      private void mark(String name, String descriptor) {
        super.visitMethodInsn(Opcodes.INVOKESTATIC, HELPER, name, descriptor, false);
      }

      @Override
      public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        advance();
        super.visitFieldInsn(opcode, owner, name, descriptor);
      }

      @Override
      public void visitJumpInsn(int opcode, Label label) {
        advance();
        if (tests.get(place)) {
          super.visitInsn(Opcodes.DUP);
          if (opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL) {
            mark("markIfNull", "(Ljava/lang/Object;)V");
          } else {
            mark("markUnless", "(Z)V");
          }
        }
        super.visitJumpInsn(opcode, label);
      }

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean isInterface) {
        advance();
        if (calls.get(place)) {
          mark("markBegin", "()V");
        }
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        if (calls.get(place)) {
          mark("markEnd", "()V");
        }
      }

      @Override
      public void visitMaxs(int maxStack, int maxLocals) {
        super.visitMaxs(maxStack + 1, maxLocals);
      }
    };
  }
}
