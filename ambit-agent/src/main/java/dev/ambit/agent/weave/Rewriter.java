package dev.ambit.agent.weave;

/**
 * One kind of change to class files. It is called from inside class loading, for every class and on
 * any thread, so it must turn most of them down quickly and load no class of the application's.
 */
public interface Rewriter {
  /** Replaces the file's bytes, or leaves them. */
  void rewrite(ClassFile file);

  /** Returns whether a class that was loaded before the agent must be sent through again. */
  default boolean wantsLoaded(Class<?> type, String name) {
    return false;
  }
}
