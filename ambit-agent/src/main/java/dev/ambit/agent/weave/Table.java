package dev.ambit.agent.weave;

import java.util.ArrayList;
import java.util.List;

/**
 * The hooks of one area of the JDK, or of one library. They are applied all together or not at all.
 * A subclass declares them in its constructor.
 */
public abstract class Table {
  /** The running JDK's feature version. */
  protected static final int JDK = Runtime.version().feature();

  final List<ClassHooks> classes = new ArrayList<>();

  protected Table() {}

  /** Begins the hooks of a class, named with slashes. */
  protected final ClassHooks in(String className) {
    ClassHooks hooks = new ClassHooks(className);
    classes.add(hooks);
    return hooks;
  }
}
