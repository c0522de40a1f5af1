package dev.ambit.agent.weave;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One row of a table.
 *
 * @param method the hooked method's name, and optionally the start of its descriptor
 * @param site for a hook at a call or a write, the end of its "owner.name"; otherwise empty
 * @param condition for {@link Point#DIVERT}, what decides whether the action replaces the method
 */
record Hook(
    String method,
    Point point,
    String site,
    Action action,
    @Nullable Action condition,
    boolean optional) {

  enum Point {
    DIVERT,
    ENTRY,
    RETURN,
    THROW,
    BEFORE_CALL,
    INSTEAD_OF_CALL,
    AFTER_CALL,
    BEFORE_WRITE
  }

  boolean isFor(String name, String descriptor) {
    return method.startsWith(name)
        && (method.length() == name.length()
            || descriptor.regionMatches(0, method, name.length(), method.length() - name.length()));
  }

  String describe(String className) {
    String where = point.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return className + "." + method + " (" + where + (site.isEmpty() ? ")" : " " + site + ")");
  }
}
