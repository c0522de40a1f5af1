package dev.ambit.agent.ambient.storage;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Reads one method, and finds the code that fills a shared cache and the calls that read a default.
 *
 * <p>A cache is filled by code that finds it empty and then writes it. It is a static field of the
 * same class, what a static {@code AtomicReference} or {@code ThreadLocal} holds, or the entry of a
 * static map. An entry counts only if its key is a constant, or a parameter that is a string or a
 * class: any other key may include the locale, and then the cache is right as it is. A flag that
 * guards writes to other static fields counts too. So does an instance field for a zone, a locale
 * or a format, if it is volatile or the method is synchronized: that shows the object to be shared.
 *
 * <p>The code is read once, from top to bottom, following only the top of the stack and the local
 * variables. That is enough for what compilers make of these idioms. A mistake cannot break the
 * method, because the marks leave the stack as it was and every exit ends a stretch.
 */
final class MarkFinder extends MethodVisitor {
  private static final Set<String> HOLDERS =
      Set.of("Ljava/util/concurrent/atomic/AtomicReference;", "Ljava/lang/ThreadLocal;");
  private static final List<String> KEEPERS =
      List.of(
          "Zone;",
          "ZoneId;",
          "ZoneOffset;",
          "Locale;",
          "Calendar;",
          "Clock;",
          "Format;",
          "TimeFormatter;");
  private static final Set<String> WRITES = Set.of("set", "compareAndSet", "put", "putIfAbsent");

  /** A jump that asks whether a cache is empty. */
  private static final class Test {
    final String cache;
    final int place;
    final Label target;

    /** Whether the code for an empty cache is the block that the jump otherwise skips. */
    final boolean guardsBlock;

    /** The place of the last write to the cache, or zero. */
    int written;

    /** Whether it is a thread's value. What follows the write is then the thread's own work. */
    boolean endsAtWrite;

    /** False for a flag, until another static field is written. */
    boolean keepsValue;

    Test(String cache, int place, int opcode, Label target) {
      this.cache = cache;
      this.place = place;
      this.target = target;
      this.guardsBlock = opcode == Opcodes.IFNONNULL || opcode == Opcodes.IFNE;
      this.keepsValue = opcode == Opcodes.IFNONNULL || opcode == Opcodes.IFNULL;
    }
  }

  private final String className;
  private final Set<String> caches;
  private final Marks marks = new Marks();
  private final BitSet reads = new BitSet();

  /** The places inside the stretches found, at which no other stretch may end. */
  private final BitSet inside = new BitSet();

  private final List<Test> open = new ArrayList<>();
  private final Map<Label, Integer> passed = new HashMap<>();
  private final Map<Integer, String> copies = new HashMap<>();
  private final Set<Integer> plainKeys = new HashSet<>();

  private int place = -1;
  private int lastOpcode;
  private int loopStart = Integer.MAX_VALUE;

  /** The cache whose value, or whose holder or map, is on top of the stack. */
  private @Nullable String top;

  /** The static holder or map that was loaded last. */
  private @Nullable String container;

  /** Whether that is ready to be asked: a holder, or a map with a plain key above it. */
  private boolean askable;

  private boolean awaitsKey;

  /** Takes the names of the class's fields that may be caches. */
  MarkFinder(String className, Set<String> caches, int access, String descriptor) {
    super(Opcodes.ASM9);
    this.className = className;
    this.caches = caches;
    int slot = (access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      String type = parameter.getDescriptor();
      if (type.equals("Ljava/lang/String;") || type.equals("Ljava/lang/Class;")) {
        plainKeys.add(slot);
      }
      slot += parameter.getSize();
    }
  }

  static boolean mayBeStaticCache(int access, String descriptor) {
    return (access & (Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC)) == Opcodes.ACC_STATIC
        && ((access & Opcodes.ACC_FINAL) == 0
            ? isReference(descriptor) || descriptor.equals("Z")
            : HOLDERS.contains(descriptor) || isMap(descriptor));
  }

  static boolean mayKeepDefault(int access, String descriptor) {
    return (access & (Opcodes.ACC_STATIC | Opcodes.ACC_FINAL)) == 0
        && KEEPERS.stream().anyMatch(descriptor::endsWith);
  }

  private static boolean isReference(String descriptor) {
    return descriptor.length() > 1;
  }

  private static boolean isMap(String descriptor) {
    return descriptor.startsWith("Ljava/util/") && descriptor.endsWith("Map;");
  }

  /** Returns the marks, once the method has been read. Call it once. */
  Marks marks(boolean withReads) {
    if (withReads) {
      marks.calls.or(reads);
    }
    marks.calls.andNot(inside);
    marks.ends.andNot(inside);
    return marks;
  }

  private void found(Test test, int last) {
    marks.tests.set(test.place);
    inside.set(test.place + 1, last + 1);
    marks.ends.set(last + 1);
  }

  private void step(int opcode, @Nullable String newTop) {
    lastOpcode = opcode;
    loopStart = Integer.MAX_VALUE;
    top = newTop;
    awaitsKey = false;
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    place++;
    boolean isCache = owner.equals(className) && caches.contains(name);
    boolean clears = lastOpcode == Opcodes.ACONST_NULL || lastOpcode == Opcodes.ICONST_0;
    boolean writes = opcode == Opcodes.PUTSTATIC || opcode == Opcodes.PUTFIELD;
    step(opcode, isCache && !writes ? name : null);
    askable = false;
    if (top != null && (HOLDERS.contains(descriptor) || isMap(descriptor))) {
      container = name;
      awaitsKey = isMap(descriptor);
      askable = !awaitsKey;
    } else if (writes && !clears) {
      for (Test test : open) {
        test.keepsValue |= opcode == Opcodes.PUTSTATIC && isReference(descriptor);
      }
      if (isCache) {
        wrote(name, false);
      }
    } else if (writes && isCache) {
      cleared(name);
    }
  }

  /** A value that is set and then cleared marks work in progress, and is no cache. */
  private void cleared(String cache) {
    open.removeIf(test -> test.cache.equals(cache) && test.written > 0);
  }

  private void wrote(String cache, boolean perThread) {
    for (Test test : List.copyOf(open)) {
      if (test.cache.equals(cache)) {
        test.written = place;
        test.endsAtWrite = perThread;
        if (!test.guardsBlock && test.keepsValue && passed.containsKey(test.target)) {
          open.remove(test);
          found(test, place);
        }
      }
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    place++;
    if (StoringCode.readsDefault(opcode, owner, name, descriptor)) {
      reads.set(place);
    }
    String asked = askable ? container : null;
    askable = false;
    // The cached value may be a weak or a soft reference.
    String result = owner.startsWith("java/lang/ref/") ? top : asked;
    boolean clears =
        name.equals("remove") || (name.equals("set") && lastOpcode == Opcodes.ACONST_NULL);
    step(opcode, name.equals("get") ? result : null);
    String type = "L" + owner + ";";
    if (asked != null && name.equals("computeIfAbsent")) {
      marks.calls.set(place);
    } else if (container != null && clears && HOLDERS.contains(type)) {
      cleared(container);
    } else if (container != null
        && WRITES.contains(name)
        && (HOLDERS.contains(type) || isMap(type))) {
      wrote(container, owner.equals("java/lang/ThreadLocal"));
    }
  }

  @Override
  public void visitJumpInsn(int opcode, Label label) {
    place++;
    boolean asks =
        switch (opcode) {
          case Opcodes.IFNULL, Opcodes.IFNONNULL, Opcodes.IFEQ, Opcodes.IFNE -> true;
          default -> false;
        };
    if (asks && top != null && !passed.containsKey(label)) {
      open.add(new Test(top, place, opcode, label));
    }
    step(Opcodes.GOTO, null);
    askable = false;
    loopStart = passed.getOrDefault(label, Integer.MAX_VALUE);
  }

  @Override
  public void visitLabel(Label label) {
    passed.put(label, place);
    for (Test test : List.copyOf(open)) {
      if (test.target != label) {
        continue;
      }
      if (test.guardsBlock) {
        open.remove(test);
        // A loop that runs until a field is set is waiting or working, not filling a cache.
        if (test.written > 0 && test.keepsValue && loopStart >= test.place) {
          found(test, test.endsAtWrite ? test.written : place);
          marks.ends.set(place + 1);
        }
      } else if (fallsThrough()) {
        // What follows runs whether or not the cache was empty.
        open.remove(test);
      }
    }
  }

  private boolean fallsThrough() {
    return lastOpcode != Opcodes.GOTO
        && lastOpcode != Opcodes.ATHROW
        && (lastOpcode < Opcodes.IRETURN || lastOpcode > Opcodes.RETURN);
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    if (opcode < Opcodes.ISTORE) {
      askable |= awaitsKey && plainKeys.contains(slot);
      step(opcode, copies.get(slot));
      return;
    }
    plainKeys.remove(slot);
    if (top == null) {
      copies.remove(slot);
    } else {
      copies.put(slot, top);
    }
    step(opcode, lastOpcode == Opcodes.DUP ? top : null);
  }

  @Override
  public void visitLdcInsn(Object value) {
    askable |= awaitsKey;
    step(Opcodes.LDC, null);
  }

  @Override
  public void visitInsn(int opcode) {
    step(opcode, opcode == Opcodes.DUP ? top : null);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    step(opcode, opcode == Opcodes.CHECKCAST ? top : null);
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    step(opcode, null);
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    // A concatenation makes another key. A lambda leaves the key where it is.
    askable &= !descriptor.endsWith("Ljava/lang/String;");
    step(Opcodes.INVOKEDYNAMIC, null);
  }
}
