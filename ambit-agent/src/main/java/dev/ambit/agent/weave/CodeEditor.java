package dev.ambit.agent.weave;

import dev.ambit.agent.weave.ActionEmitter.Local;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Copies a method's code, and lets a subclass add instructions at the points where hooks can go.
 *
 * <p>This stands in for ASM's reader and writer, which decode and encode every constant of a class
 * and every instruction of a method. In a JVM that has compiled nothing yet, that was a third of
 * the agent's start. Here an instruction is copied as it is, and only offsets are changed. New
 * variables come after the method's own, which so keep their numbers. Annotations on the types in a
 * method's code are dropped, as the JVM drops them.
 */
abstract class CodeEditor {
  /** How far into its attribute the code begins. */
  static final int HEADER = 14;

  static final int WIDE = 196;
  static final int LDC_W = 19;
  private static final int LDC2_W = 20;
  private static final int GOTO_W = 200;
  private static final int JSR_W = 201;

  /** A place in the new code for the distance from an instruction to an offset in the old. */
  private record Jump(int from, int operand, boolean wide, int target) {}

  /** Takes the new instructions. */
  final Assembler mv;

  private final ConstantPool pool;
  private final NewConstants constants;
  private final StackMap stackMap;
  private final List<Jump> jumps = new ArrayList<>();

  // Offsets in the file: the old code, the instruction that is being visited, and the next.
  private final int start;
  private final int end;
  private int at;
  private int next;

  /** For each old instruction, where the code that stands for it begins. */
  private final int[] moved;

  private int locals;

  CodeEditor(ConstantPool pool, NewConstants constants, int attribute) {
    this.pool = pool;
    this.constants = constants;
    mv = new Assembler(constants);
    stackMap = new StackMap(pool, constants);
    start = attribute + HEADER;
    end = start + pool.u4(start - 4);
    moved = new int[end - start + 1];
    locals = pool.u2(start - 6);
  }

  /** Returns the method's parameters, beginning with {@code this}. */
  abstract List<Local> parameters();

  /** Comes before the first instruction. */
  abstract void visitStart();

  /** Comes at the start of each {@code catch} block, with what was caught on the stack. */
  abstract void visitCatch();

  /** Comes before an object is allocated. */
  abstract void visitNew();

  // Each of these stands for an instruction, which is left out unless it calls keepInstruction.

  abstract void visitReturn();

  abstract void visitCall(int opcode, String callee, String name, String descriptor);

  abstract void visitWrite(int opcode, String fieldOwner, String name, String descriptor);

  /** Comes after the last instruction. */
  abstract void visitEnd();

  final void keepInstruction() {
    mv.code.copy(pool.bytes, at, next);
  }

  /** Returns a new variable, which is lost at the next frame. */
  final int newScratch(Type type) {
    locals += type.getSize();
    return locals - type.getSize();
  }

  /** Returns a new variable for an object, which must be written before any frame. */
  final int newKept() {
    stackMap.kept.add(locals);
    return locals++;
  }

  /** Says what is live here. Only at the start and the end, where no old frame can follow. */
  final void frame(List<Local> live, @Nullable Type onStack) {
    if (pool.u2(6) >= Opcodes.V1_6) {
      stackMap.add(mv.code.length(), live, onStack);
    }
  }

  /** Returns the new offset of an old instruction. Debug tables may point inside one. */
  final int moved(int offset) {
    int first = offset;
    while (first > 0 && moved[first] == 0) {
      first--;
    }
    return moved[first];
  }

  /**
   * Writes the new attribute.
   *
   * @param hasSites whether allocations, calls and writes are visited, or only copied
   */
  final void edit(Bytes out, boolean isConstructor, boolean hasSites) {
    int tables = end + 2 + 8 * pool.u2(end);
    boolean[] catches = new boolean[moved.length];
    for (int entry = end + 2; entry < tables; entry += 8) {
      catches[pool.u2(entry + 4)] |= pool.u2(entry + 6) != 0;
    }
    visitStart();
    for (at = start; at < end; at = next) {
      next = at + lengthOf(pool, start, at);
      moved[at - start] = mv.code.length();
      if (catches[at - start]) {
        visitCatch();
      }
      visit(pool.bytes[at] & 0xff, hasSites);
    }
    moved[end - start] = mv.code.length();
    resolveJumps();
    Bytes copied = new Bytes(64);
    int count = 0;
    for (int left = pool.u2(tables), table = tables + 2; left > 0; left--) {
      String name = pool.textAt(table);
      if (name.equals("StackMapTable")) {
        stackMap.copy(table + 6, parameters(), isConstructor, this);
      } else if (name.equals("LineNumberTable")) {
        copyDebugTable(table, false, copied);
        count++;
      } else if (name.equals("LocalVariableTable") || name.equals("LocalVariableTypeTable")) {
        copyDebugTable(table, true, copied);
        count++;
      }
      table += 6 + pool.u4(table + 2);
    }
    visitEnd();
    if (stackMap.count > 0) {
      copied.u2(constants.text("StackMapTable")).u4(2 + stackMap.frames.length());
      copied.u2(stackMap.count).copy(stackMap.frames);
      count++;
    }
    int header = out.length();
    out.u2(pool.u2(start - HEADER)).u4(0);
    out.u2(Bytes.atMost65535(pool.u2(start - 8) + mv.stack, "words on a stack"));
    out.u2(Bytes.atMost65535(locals, "variables in a method"));
    out.u4(Bytes.atMost65535(mv.code.length(), "bytes in a method")).copy(mv.code);
    writeHandlers(tables, out);
    out.u2(count).copy(copied).setU4(header + 2, out.length() - header - 6);
  }

  private void visit(int opcode, boolean hasSites) {
    if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      visitReturn();
    } else if (opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH) {
      copySwitch(opcode);
    } else if (hasSites && opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEINTERFACE) {
      visitCall(opcode, pool.ownerAt(at + 1), pool.nameAt(at + 1), pool.descriptorAt(at + 1));
    } else if (hasSites && (opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC)) {
      visitWrite(opcode, pool.ownerAt(at + 1), pool.nameAt(at + 1), pool.descriptorAt(at + 1));
    } else {
      if (hasSites && opcode == Opcodes.NEW) {
        visitNew();
      } else if ((opcode >= Opcodes.IFEQ && opcode <= Opcodes.JSR) || opcode >= Opcodes.IFNULL) {
        int from = mv.code.length();
        boolean wide = opcode >= GOTO_W;
        int distance = wide ? pool.u4(at + 1) : (short) pool.u2(at + 1);
        jumps.add(new Jump(from, from + 1, wide, at - start + distance));
      }
      keepInstruction();
    }
  }

  private void copySwitch(int opcode) {
    int from = mv.code.length();
    do {
      mv.code.u1(mv.code.length() == from ? opcode : 0);
    } while (mv.code.length() % 4 != 0);
    int first = pastPadding(start, at);
    int words = (next - first) / 4;
    for (int word = 0; word < words; word++) {
      int value = pool.u4(first + 4 * word);
      // The default comes first, and from the fourth word come targets, or targets and keys.
      if (word == 0 || (word >= 3 && (opcode == Opcodes.TABLESWITCH || word % 2 == 1))) {
        jumps.add(new Jump(from, mv.code.length(), true, at - start + value));
      }
      mv.code.u4(value);
    }
  }

  private void resolveJumps() {
    for (Jump jump : jumps) {
      int distance = moved[jump.target] - jump.from;
      if (jump.wide) {
        mv.code.setU4(jump.operand, distance);
      } else if (distance == (short) distance) {
        mv.code.setU2(jump.operand, distance);
      } else {
        throw new IllegalStateException("with its hooks it has a jump that is too long");
      }
    }
  }

  private void copyDebugTable(int table, boolean ofVariables, Bytes out) {
    int shift = out.length() - table;
    int last = table + 6 + pool.u4(table + 2);
    out.copy(pool.bytes, table, last);
    for (int entry = table + 8; entry < last; entry += ofVariables ? 10 : 4) {
      int from = pool.u2(entry);
      out.setU2(entry + shift, moved(from));
      if (ofVariables) {
        out.setU2(entry + shift + 2, moved(from + pool.u2(entry + 2)) - moved(from));
      }
    }
  }

  private void writeHandlers(int tables, Bytes out) {
    out.u2(Bytes.atMost65535(pool.u2(end) + mv.handlers.size(), "handlers in a method"));
    for (int entry = end + 2; entry < tables; entry += 2) {
      boolean isType = (entry - end) % 8 == 0;
      out.u2(isType ? pool.u2(entry) : moved(pool.u2(entry)));
    }
    for (Label[] handler : mv.handlers) {
      for (Label label : handler) {
        out.u2((Integer) label.info);
      }
      out.u2(0);
    }
  }

  private static int pastPadding(int start, int at) {
    return at + 4 - (at - start) % 4;
  }

  /** Returns the length of the instruction at an offset, in code that begins at another. */
  static int lengthOf(ConstantPool pool, int start, int at) {
    int opcode = pool.bytes[at] & 0xff;
    return switch (opcode) {
      case Opcodes.BIPUSH, Opcodes.LDC, Opcodes.RET, Opcodes.NEWARRAY -> 2;
      case Opcodes.ILOAD, Opcodes.LLOAD, Opcodes.FLOAD, Opcodes.DLOAD, Opcodes.ALOAD -> 2;
      case Opcodes.ISTORE, Opcodes.LSTORE, Opcodes.FSTORE, Opcodes.DSTORE, Opcodes.ASTORE -> 2;
      case Opcodes.SIPUSH, LDC_W, LDC2_W, Opcodes.IINC, Opcodes.IFNULL, Opcodes.IFNONNULL -> 3;
      case Opcodes.GETSTATIC, Opcodes.PUTSTATIC, Opcodes.GETFIELD, Opcodes.PUTFIELD -> 3;
      case Opcodes.INVOKEVIRTUAL, Opcodes.INVOKESPECIAL, Opcodes.INVOKESTATIC -> 3;
      case Opcodes.NEW, Opcodes.ANEWARRAY, Opcodes.CHECKCAST, Opcodes.INSTANCEOF -> 3;
      case Opcodes.MULTIANEWARRAY -> 4;
      case Opcodes.INVOKEINTERFACE, Opcodes.INVOKEDYNAMIC, GOTO_W, JSR_W -> 5;
      case WIDE -> (pool.bytes[at + 1] & 0xff) == Opcodes.IINC ? 6 : 4;
      case Opcodes.TABLESWITCH -> {
        int first = pastPadding(start, at);
        yield first + 16 + 4 * (pool.u4(first + 8) - pool.u4(first + 4)) - at;
      }
      case Opcodes.LOOKUPSWITCH -> {
        int first = pastPadding(start, at);
        yield first + 8 + 8 * pool.u4(first + 4) - at;
      }
      default -> opcode >= Opcodes.IFEQ && opcode <= Opcodes.JSR ? 3 : 1;
    };
  }
}
