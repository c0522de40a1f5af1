package dev.ambit.agent.weave;

import java.util.HashMap;
import java.util.Map;

/** The table of a library that comes in several jars, of which a program may have only some. */
public abstract class ModularTable extends Table {
  /** For each class of an optional jar, the class by which that jar is recognised. */
  final Map<String, String> markers = new HashMap<>();

  protected ModularTable() {}

  /**
   * Begins the hooks of a class that must fit wherever the marker class is present.
   *
   * @param marker a class of the same jar's public API, which no version will rename
   */
  protected final ClassHooks inJarOf(String marker, String className) {
    markers.put(className, marker);
    return in(className);
  }
}
