package dev.ambit.agent.weave;

import org.jspecify.annotations.Nullable;

/** Looks among the supertypes of a loaded class, for types that the agent cannot name in code. */
@InJavaBase
public final class Supertypes {
  private Supertypes() {}

  /** Returns whether the name of the class, or of any supertype, has one of these beginnings. */
  public static boolean anyBeginsWith(@Nullable Class<?> type, String... prefixes) {
    if (type == null) {
      return false;
    }
    boolean found = false;
    for (String prefix : prefixes) {
      found |= type.getName().startsWith(prefix);
    }
    for (Class<?> implemented : type.getInterfaces()) {
      found = found || anyBeginsWith(implemented, prefixes);
    }
    return found || anyBeginsWith(type.getSuperclass(), prefixes);
  }

  /** Returns the nearest of the JDK's own classes, among a class and its superclasses. */
  public static Class<?> jdkBaseOf(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    return type.getClassLoader() == null || parent == null ? type : jdkBaseOf(parent);
  }
}
