package dev.ambit.agent.weave;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One call of a helper, at one point of some methods.
 *
 * @param method the hooked method's name, and optionally the start of its descriptor; or {@link
 *     #EVERY_METHOD}
 * @param chain identifies the hooks that work together, such as one verb's: they share a {@link
 *     Operand#SAVED}, and nest with the method's other chains as {@code try} statements do
 * @param site for a hook at a call or a write, the end of its "owner.name"; otherwise empty
 */
public record Hook(
    String method,
    Object chain,
    Point point,
    String site,
    Action action,
    boolean optional,
    Versions versions) {
  /**
   * The versions of a library in which a hook that is not optional must find its place.
   *
   * @param since a class without which it need not
   * @param formerly a member of the hooked class with which it need not
   */
  public record Versions(@Nullable String since, @Nullable String formerly) {
    public static final Versions ALL = new Versions(null, null);
  }

  /** Stands for all of a class's methods, but not its constructors or its initialiser. */
  public static final String EVERY_METHOD = "*";

  /** Stands for all of a class's code. */
  public static final String ALL_CODE = "**";

  /** Where in a method a hook runs; {@code docs/tables.md} has the details. */
  public enum Point {
    DIVERT,
    ENTRY,
    FORWARD,
    RETURN,
    THROW,
    CATCH,
    BEFORE,
    INSTEAD,
    AFTER,
    WRITE
  }

  /** Returns the site of a method's one call with this number, counting from zero. */
  public static String nthCall(int ordinal) {
    return "#" + ordinal;
  }

  boolean isFor(String name, String descriptor) {
    if (method.equals(EVERY_METHOD)) {
      return name.charAt(0) != '<';
    }
    if (method.equals(ALL_CODE)) {
      return true;
    }
    return method.startsWith(name)
        && (method.length() == name.length()
            || descriptor.regionMatches(0, method, name.length(), method.length() - name.length()));
  }

  /** Returns whether it must find a place in a class that declares the given members. */
  boolean isRequiredIn(ClassFile file, Set<String> members) {
    return !optional
        && !members.contains(versions.formerly)
        && (versions.since == null || file.isInJarOf(versions.since));
  }

  /** Says what a class lacks, in which this hook has found no place. */
  String lack(String className) {
    String lack =
        className.replace('/', '.')
            + (method.equals(ALL_CODE) ? " has no code" : " has no method " + method);
    for (Operand operand : action.operands()) {
      if (operand.kind == Operand.Kind.INTERFACE) {
        return lack + " with a body, whose argument " + operand.index + " is of an interface type";
      }
    }
    if (site.isEmpty()) {
      return lack + " with a body";
    }
    return lack + (point == Point.WRITE ? " that writes " : " that calls ") + site;
  }
}
