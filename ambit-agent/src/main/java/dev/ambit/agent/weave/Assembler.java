package dev.ambit.agent.weave;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes the few kinds of instruction that hooks are made of. A label's info is its offset. */
final class Assembler extends MethodVisitor {
  private static final int ILOAD_0 = 26;
  private static final int ISTORE_0 = 59;

  final Bytes code = new Bytes(256);

  /** The start, the end and the handler of each stretch whose throws are caught. */
  final List<Label[]> handlers = new ArrayList<>();

  /** How many words of the stack the hooks may need, beyond the method's own. */
  int stack = 2;

  private final NewConstants constants;

  Assembler(NewConstants constants) {
    super(Opcodes.ASM9);
    this.constants = constants;
  }

  @Override
  public void visitInsn(int opcode) {
    code.u1(opcode);
  }

  @Override
  public void visitVarInsn(int opcode, int index) {
    if (index < 4) {
      boolean loads = opcode < Opcodes.ISTORE;
      int kind = opcode - (loads ? Opcodes.ILOAD : Opcodes.ISTORE);
      code.u1((loads ? ILOAD_0 : ISTORE_0) + 4 * kind + index);
    } else if (index <= 0xff) {
      code.u1(opcode).u1(index);
    } else {
      code.u1(CodeEditor.WIDE).u1(opcode).u2(index);
    }
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    code.u1(opcode).u2(constants.type(type));
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    code.u1(opcode).u2(constants.member(NewConstants.FIELD, owner, name, descriptor));
  }

  /** Only for a class's methods, not an interface's. */
  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    code.u1(opcode).u2(constants.member(NewConstants.METHOD, owner, name, descriptor));
    stack = Math.max(stack, 2 + (Type.getArgumentsAndReturnSizes(descriptor) >> 2));
  }

  @Override
  public void visitLdcInsn(Object value) {
    code.u1(CodeEditor.LDC_W);
    if (value instanceof Type type) {
      code.u2(constants.type(type.getInternalName()));
    } else if (value instanceof String text) {
      code.u2(constants.string(text));
    } else {
      code.u2(constants.integer((Integer) value));
    }
  }

  /** Only forwards, and once for each label. */
  @Override
  public void visitJumpInsn(int opcode, Label label) {
    label.info = code.length();
    code.u1(opcode).u2(0);
  }

  @Override
  public void visitLabel(Label label) {
    if (label.info instanceof Integer jump) {
      code.setU2(jump + 1, code.length() - jump);
    }
    label.info = code.length();
  }

  /** Only for throws of any type, after the start and the end have been placed. */
  @Override
  public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
    if (!start.info.equals(end.info)) {
      handlers.add(new Label[] {start, end, handler});
    }
  }
}
