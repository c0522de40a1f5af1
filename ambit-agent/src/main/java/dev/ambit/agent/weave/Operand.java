package dev.ambit.agent.weave;

import org.jspecify.annotations.Nullable;

/** A value that a hook passes to its action, or replaces with the action's result. */
public final class Operand {
  enum Kind {
    THIS,
    ARGUMENT,
    INTERFACE,
    SAVED,
    RESULT,
    RECEIVER,
    CALL_ARGUMENT,
    ATTACHED,
    CONSTANT,
    FIELD
  }

  /** The object whose method is hooked. */
  public static final Operand THIS = new Operand(Kind.THIS, 0);

  /** A local variable that the hooks of one chain share in one invocation. It starts as null. */
  public static final Operand SAVED = new Operand(Kind.SAVED, 0);

  /** What is being returned or thrown, or what the call returned or constructed. */
  public static final Operand RESULT = new Operand(Kind.RESULT, 0);

  /** The object that the call is made on, or whose field is written. */
  public static final Operand RECEIVER = new Operand(Kind.RECEIVER, 0);

  /**
   * What is attached to {@link #THIS}, read straight from the field, which the class then gains. It
   * cannot be replaced.
   */
  public static final Operand ATTACHED = new Operand(Kind.ATTACHED, 0);

  final Kind kind;
  final int index;

  // For a field. The owner and descriptor are null for one that the hooked class declares.
  final @Nullable Operand of;
  final @Nullable String owner;
  final String name;
  final @Nullable String descriptor;

  private Operand(Kind kind, int index) {
    this(kind, index, null, null, "", null);
  }

  private Operand(
      Kind kind,
      int index,
      @Nullable Operand of,
      @Nullable String owner,
      String name,
      @Nullable String descriptor) {
    this.kind = kind;
    this.index = index;
    this.of = of;
    this.owner = owner;
    this.name = name;
    this.descriptor = descriptor;
  }

  public static Operand constant(String text) {
    return new Operand(Kind.CONSTANT, 0, null, null, text, "Ljava/lang/String;");
  }

  public static Operand constant(int value) {
    return new Operand(Kind.CONSTANT, value, null, null, "", "I");
  }

  public static Operand constant(boolean value) {
    return new Operand(Kind.CONSTANT, value ? 1 : 0, null, null, "", "Z");
  }

  /** An argument of the hooked method, from zero. */
  public static Operand argument(int index) {
    return new Operand(Kind.ARGUMENT, index);
  }

  /** The declared type of an argument, as a class. Only methods where it is an interface match. */
  public static Operand interfaceOf(int index) {
    return new Operand(Kind.INTERFACE, index);
  }

  /** An argument of the call, from zero. The value written to a field is argument zero. */
  public static Operand callArgument(int index) {
    return new Operand(Kind.CALL_ARGUMENT, index);
  }

  /** An instance field of {@link #THIS} that the hooked class declares. */
  public static Operand field(String name) {
    return new Operand(Kind.FIELD, 0, THIS, null, name, null);
  }

  /**
   * An instance field of this operand, which the hooked class must be allowed to read. Its owner
   * must have an entry in the same table, so that the field can be checked to exist.
   */
  public Operand field(String fieldOwner, String fieldName, String fieldDescriptor) {
    return new Operand(Kind.FIELD, 0, this, fieldOwner, fieldName, fieldDescriptor);
  }
}
