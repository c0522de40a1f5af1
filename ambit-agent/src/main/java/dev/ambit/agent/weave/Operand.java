package dev.ambit.agent.weave;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A value that a hook passes to its action, or replaces with the action's result. */
public final class Operand {
  enum Kind {
    /** The object whose method is hooked. */
    THIS,
    /** A local variable that the hooks of one chain share in one invocation. It starts as null. */
    SAVED,
    /** What is being returned or thrown, or what the call returned or constructed. */
    RESULT,
    /** The object that the call is made on, or whose field is written. */
    RECEIVER,
    /**
     * What is attached to this object, read straight from the field, which the class then gains.
     */
    ATTACHED,
    /** An argument of the hooked method. */
    ARG,
    /** An argument of the call. The value written to a field is the first. */
    PASSED,
    /** An argument's declared type, as a class. Only methods where it is an interface match. */
    INTERFACE,
    /** An instance field of another operand, which the hooked class must be allowed to read. */
    FIELD,
    CONSTANT
  }

  public static final Operand THIS = parse("this");
  public static final Operand SAVED = parse("saved");
  public static final Operand RESULT = parse("result");
  public static final Operand RECEIVER = parse("receiver");

  final Kind kind;
  final int index;

  /** A field's name, or a constant. */
  final Object value;

  /** Whose field it is. */
  final @Nullable Operand of;

  private Operand(Kind kind, int index, Object value, @Nullable Operand of) {
    this.kind = kind;
    this.index = index;
    this.value = value;
    this.of = of;
  }

  /** Reads a kind in lower case and any index, as in {@code arg0.next} or {@code arg0.class}. */
  public static Operand parse(String text) {
    int dot = text.lastIndexOf('.');
    if (dot >= 0) {
      Operand of = parse(text.substring(0, dot));
      return text.endsWith(".class")
          ? new Operand(Kind.INTERFACE, of.index, "", null)
          : new Operand(Kind.FIELD, 0, text.substring(dot + 1), of);
    } else if (text.startsWith("arg")) {
      return argument(Integer.parseInt(text.substring("arg".length())));
    } else if (text.startsWith("passed")) {
      return passed(Integer.parseInt(text.substring("passed".length())));
    }
    return new Operand(Kind.valueOf(text.toUpperCase(Locale.ROOT)), 0, "", null);
  }

  /** Takes a string, an int or a boolean. */
  public static Operand constant(Object value) {
    return new Operand(Kind.CONSTANT, 0, value, null);
  }

  public static Operand argument(int index) {
    return new Operand(Kind.ARG, index, "", null);
  }

  public static Operand passed(int index) {
    return new Operand(Kind.PASSED, index, "", null);
  }
}
