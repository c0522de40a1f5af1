package dev.ambit.agent.weave;

import dev.ambit.agent.weave.ActionEmitter.Local;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * Writes the frames of an edited method, in the order of their offsets. Each is given the variables
 * that the hooks keep, which come after the method's own. A type is held as the format has it, with
 * its tag in the upper half of an int.
 */
final class StackMap {
  // Types.
  private static final int TOP = 0;
  private static final int INT = 1 << 16;
  private static final int FLOAT = 2 << 16;
  private static final int DOUBLE = 3 << 16;
  private static final int LONG = 4 << 16;
  private static final int UNCONSTRUCTED_THIS = 6 << 16;
  private static final int OBJECT = 7 << 16;
  private static final int UNCONSTRUCTED = 8 << 16;

  // Kinds of frame. Those on either side of SAME remove or add that many variables.
  private static final int SHORT_ONE_ON_STACK = 64;
  private static final int RESERVED = 128;
  private static final int ONE_ON_STACK = 247;
  private static final int SAME = 251;
  private static final int FULL = 255;

  final Bytes frames = new Bytes(64);
  int count;

  /** The indexes of the variables that the hooks keep, in order. */
  final List<Integer> kept = new ArrayList<>(1);

  private final ConstantPool pool;
  private final NewConstants constants;
  private final List<Integer> locals = new ArrayList<>();
  private final List<Integer> stack = new ArrayList<>();
  private int lastOffset = -1;

  StackMap(ConstantPool pool, NewConstants constants) {
    this.pool = pool;
    this.constants = constants;
  }

  /** Adds a frame for the hooks' own code. */
  void add(int offset, List<Local> live, @Nullable Type onStack) {
    setLocals(live);
    stack.clear();
    if (onStack != null) {
      stack.add(encode(onStack));
    }
    write(offset, true);
  }

  /** Adds the method's own frames, from the content of its attribute. */
  void copy(int table, List<Local> parameters, boolean isConstructor, CodeEditor editor) {
    setLocals(parameters);
    if (isConstructor) {
      locals.set(0, UNCONSTRUCTED_THIS);
    }
    int at = table + 2;
    int offset = -1;
    for (int i = 0; i < pool.u2(table); i++) {
      int kind = pool.bytes[at++] & 0xff;
      if (kind < RESERVED) {
        offset += 1 + kind % SHORT_ONE_ON_STACK;
        kind = kind < SHORT_ONE_ON_STACK ? SAME : ONE_ON_STACK;
      } else if (kind < ONE_ON_STACK) {
        throw new IllegalArgumentException("a frame is of the unknown kind " + kind);
      } else {
        offset += 1 + pool.u2(at);
        at += 2;
      }
      stack.clear();
      if (kind == FULL) {
        locals.clear();
        at = read(at + 2, pool.u2(at), locals, editor);
        at = read(at + 2, pool.u2(at), stack, editor);
      } else if (kind == ONE_ON_STACK) {
        at = read(at, 1, stack, editor);
      } else if (kind < SAME) {
        locals.subList(locals.size() - (SAME - kind), locals.size()).clear();
      } else {
        at = read(at, kind - SAME, locals, editor);
      }
      write(editor.moved(offset), i == 0 || (kind != SAME && kind != ONE_ON_STACK));
    }
  }

  private int read(int from, int types, List<Integer> into, CodeEditor editor) {
    int at = from;
    for (int i = 0; i < types; i++) {
      int type = pool.bytes[at++] << 16;
      if (type >= OBJECT) {
        type |= type == UNCONSTRUCTED ? editor.moved(pool.u2(at)) : pool.u2(at);
        at += 2;
      }
      into.add(type);
    }
    return at;
  }

  private void setLocals(List<Local> live) {
    locals.clear();
    int slot = 0;
    for (Local local : live) {
      for (; slot < local.index(); slot++) {
        locals.add(TOP);
      }
      if (slot == local.index()) {
        locals.add(encode(local.type()));
        slot += local.type().getSize();
      }
    }
  }

  private int encode(Type type) {
    return switch (type.getSort()) {
      case Type.OBJECT, Type.ARRAY -> OBJECT | constants.type(type.getInternalName());
      case Type.LONG -> LONG;
      case Type.DOUBLE -> DOUBLE;
      case Type.FLOAT -> FLOAT;
      default -> INT;
    };
  }

  private void write(int offset, boolean localsDiffer) {
    frames.u1(localsDiffer ? FULL : stack.isEmpty() ? SAME : ONE_ON_STACK);
    frames.u2(offset - lastOffset - 1);
    if (localsDiffer) {
      List<Integer> all = withKept();
      frames.u2(all.size());
      write(all);
      frames.u2(stack.size());
    }
    write(stack);
    lastOffset = offset;
    count++;
  }

  private void write(List<Integer> types) {
    for (int i = 0; i < types.size(); i++) {
      int type = types.get(i);
      frames.u1(type >> 16);
      if (type >= OBJECT) {
        frames.u2(type);
      }
    }
  }

  private List<Integer> withKept() {
    if (kept.isEmpty()) {
      return locals;
    }
    List<Integer> all = new ArrayList<>(locals);
    int slot = 0;
    for (int type : locals) {
      slot += type == LONG || type == DOUBLE ? 2 : 1;
    }
    for (int index : kept) {
      for (; slot <= index; slot++) {
        all.add(slot < index ? TOP : encode(ActionEmitter.OBJECT));
      }
    }
    return all;
  }
}
