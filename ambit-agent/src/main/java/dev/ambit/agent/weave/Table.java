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

  /** Stands for each class of a {@link Family}. Only instance methods are hooked. */
  protected static final String FAMILY = "*";

  final List<ClassHooks> classes = new ArrayList<>();

  protected Table() {}

  /** Makes a table, given the simple name of its class in the hooks package. */
  static Table load(String name) {
    try {
      return Class.forName("dev.ambit.agent." + name)
          .asSubclass(Table.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot load the table " + name, e);
    }
  }

  /** Begins the hooks of a class, named with slashes. */
  protected final ClassHooks in(String className) {
    ClassHooks hooks = new ClassHooks(className);
    classes.add(hooks);
    return hooks;
  }
}
