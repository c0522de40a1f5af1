package dev.ambit.coroutines;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles.Lookup;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Not API: public only because the code that the agent writes into a generator's body calls it. It
 * changes in any release.
 *
 * <p>This is one call of a rewritten method: its stack frame while it is suspended, and the mailbox
 * between it and its caller. The caller puts in a signal, and calls the method with the same
 * arguments each time. The method jumps to its {@link #point}, runs, and either leaves another
 * signal, having saved its variables, or leaves none, having really returned.
 *
 * <p>The first few variables have fields, so that a typical generator needs no arrays. Every slot
 * number is a constant in the calling code, which lets the compiler reduce an access to one move.
 */
public final class Activation<T extends @Nullable Object> implements Emitter<T> {
  // To the body.
  static final byte SEND = 0;
  static final byte THROW = 1;

  // From the body.
  static final byte EMIT = 2;
  static final byte DELEGATE = 3;

  /** The point at which a rewritten method only says that it is one. */
  private static final char PROBE = Character.MAX_VALUE;

  private static final int INT_FIELDS = 4;
  private static final int REFERENCE_FIELDS = 3;

  // Only the thread that is advancing the generator touches the fields.
  byte signal;
  @Nullable Object value;

  /** Whether a handler, here or in a callee, would catch the signal that closes the generator. */
  boolean guarded;

  private char point;
  private int int0;
  private int int1;
  private int int2;
  private int int3;
  private int @Nullable [] moreInts;
  private @Nullable Object reference0;
  private @Nullable Object reference1;
  private @Nullable Object reference2;
  private @Nullable Object @Nullable [] moreReferences;

  Activation() {}

  @Override
  public @Nullable Object emit(T element) {
    throw notRewritten(null);
  }

  @Override
  public @Nullable Object emitAll(Iterable<? extends T> source) {
    throw notRewritten(null);
  }

  static IllegalArgumentException notRewritten(@Nullable Throwable cause) {
    return new IllegalArgumentException(
        "The agent has not rewritten the code that was given this generator's emitter. Use a lambda"
            + " or an ordinary method with an Emitter parameter, not a hidden class, a native"
            + " method or reflection.",
        cause);
  }

  void beginProbe() {
    point = PROBE;
  }

  boolean probeWasAnswered() {
    return point != PROBE;
  }

  /** Lets go of the saved variables. */
  void clear() {
    guarded = false;
    value = null;
    moreInts = null;
    reference0 = null;
    reference1 = null;
    reference2 = null;
    moreReferences = null;
  }

  /** Opens a method that cannot be rewritten. */
  @SuppressWarnings("DoNotCallSuggester")
  public static void refuse(String reason) {
    throw new IllegalArgumentException(reason);
  }

  /** Returns where the method goes on: zero for its start. */
  public static int point(Emitter<?> out) {
    return ((Activation<?>) out).point;
  }

  /** Sets where the method goes on. Setting zero answers a probe. */
  public static void setPoint(Emitter<?> out, int point) {
    ((Activation<?>) out).point = (char) point;
  }

  /** Says that the method is suspending inside a handler that closing it would run. */
  public static void guard(Emitter<?> out) {
    ((Activation<?>) out).guarded = true;
  }

  /** The first half of {@code emit}. */
  public static void beginEmit(Emitter<?> out, @Nullable Object element) {
    ((Activation<?>) out).post(EMIT, element);
  }

  /** The first half of {@code emitAll}. */
  public static void beginEmitAll(Emitter<?> out, Iterable<?> source) {
    ((Activation<?>) out).post(DELEGATE, Generator.over(requireNonNull(source, "source")));
  }

  /** The second half of either: returns what was sent, or throws what was thrown in. */
  public static @Nullable Object endEmit(Emitter<?> out) {
    Activation<?> self = (Activation<?>) out;
    self.guarded = false;
    Object received = self.value;
    if (received == null) {
      return null;
    }
    boolean thrown = self.signal == THROW;
    self.post(SEND, null);
    if (thrown) {
      throw CoroutineException.<RuntimeException>throwAsIs((Throwable) received);
    }
    return received;
  }

  /** Returns the emitter for a call of another method that takes one. */
  public static Emitter<?> newCallee() {
    return new Activation<>();
  }

  /** Passes the signal from the consumer down to a callee. */
  public static void beginCall(Emitter<?> out, Emitter<?> callee) {
    ((Activation<?>) out).guarded = false;
    ((Activation<?>) out).passTo((Activation<?>) callee);
  }

  /** Passes a callee's signal up, and returns whether it has suspended. */
  public static boolean endCall(Emitter<?> out, Emitter<?> callee) {
    ((Activation<?>) callee).passTo((Activation<?>) out);
    ((Activation<?>) out).guarded = ((Activation<?>) callee).guarded;
    return ((Activation<?>) out).signal != SEND;
  }

  void post(byte signal, @Nullable Object value) {
    this.signal = signal;
    this.value = value;
  }

  private void passTo(Activation<?> other) {
    other.post(signal, value);
    post(SEND, null);
  }

  /** Saves an int, or a float's bits. */
  public static void saveInt(int saved, Emitter<?> out, int slot) {
    Activation<?> self = (Activation<?>) out;
    switch (slot) {
      case 0 -> self.int0 = saved;
      case 1 -> self.int1 = saved;
      case 2 -> self.int2 = saved;
      case 3 -> self.int3 = saved;
      default -> self.intsUpTo(slot - INT_FIELDS)[slot - INT_FIELDS] = saved;
    }
  }

  /** Returns a saved int. */
  public static int loadInt(Emitter<?> out, int slot) {
    Activation<?> self = (Activation<?>) out;
    return switch (slot) {
      case 0 -> self.int0;
      case 1 -> self.int1;
      case 2 -> self.int2;
      case 3 -> self.int3;
      default -> requireNonNull(self.moreInts)[slot - INT_FIELDS];
    };
  }

  /** Saves a long, or a double's bits, in two int slots. */
  public static void saveLong(long saved, Emitter<?> out, int slot) {
    saveInt((int) (saved >> 32), out, slot + 1);
    saveInt((int) saved, out, slot);
  }

  /** Returns a saved long. */
  public static long loadLong(Emitter<?> out, int slot) {
    return ((long) loadInt(out, slot + 1) << 32) | Integer.toUnsignedLong(loadInt(out, slot));
  }

  /** Saves a reference. */
  public static void saveReference(@Nullable Object saved, Emitter<?> out, int slot) {
    Activation<?> self = (Activation<?>) out;
    switch (slot) {
      case 0 -> self.reference0 = saved;
      case 1 -> self.reference1 = saved;
      case 2 -> self.reference2 = saved;
      default -> self.referencesUpTo(slot - REFERENCE_FIELDS)[slot - REFERENCE_FIELDS] = saved;
    }
  }

  /** Returns a saved reference. */
  public static @Nullable Object loadReference(Emitter<?> out, int slot) {
    Activation<?> self = (Activation<?>) out;
    return switch (slot) {
      case 0 -> self.reference0;
      case 1 -> self.reference1;
      case 2 -> self.reference2;
      default -> requireNonNull(self.moreReferences)[slot - REFERENCE_FIELDS];
    };
  }

  /**
   * Returns a saved reference in a box, for a body that may not cast it to its type. The box's
   * class file comes as text, one character for each byte.
   */
  public static Object box(@Nullable Object saved, Lookup body, String classFile) throws Throwable {
    return Boxes.of(saved, body, classFile);
  }

  /** Lets go of the references from a slot on, which an earlier point may have saved. */
  public static void clearReferences(Emitter<?> out, int from) {
    for (int slot = from; slot < REFERENCE_FIELDS; slot++) {
      saveReference(null, out, slot);
    }
    @Nullable Object[] more = ((Activation<?>) out).moreReferences;
    if (more != null) {
      Arrays.fill(more, Math.max(0, from - REFERENCE_FIELDS), more.length, null);
    }
  }

  // Slots are saved highest first, so each array grows at most once for a point.
  private int[] intsUpTo(int index) {
    if (moreInts == null || moreInts.length <= index) {
      moreInts = new int[index + 1];
    }
    return moreInts;
  }

  private @Nullable Object[] referencesUpTo(int index) {
    if (moreReferences == null || moreReferences.length <= index) {
      moreReferences = new Object[index + 1];
    }
    return moreReferences;
  }
}
