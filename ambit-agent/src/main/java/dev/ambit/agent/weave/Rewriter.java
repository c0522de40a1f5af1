package dev.ambit.agent.weave;

import org.jspecify.annotations.Nullable;

/**
 * One kind of change to class files. It is called from inside class loading, for every class and on
 * any thread, so it must turn most of them down quickly and load no class of the application's.
 */
public interface Rewriter {
  /**
   * Returns the class file changed, or null to leave it.
   *
   * @param name the class's name, with slashes
   * @param loaded the class, if it is already loaded and so can gain no member
   */
  byte @Nullable [] rewrite(
      @Nullable ClassLoader loader, String name, @Nullable Class<?> loaded, byte[] classFile);

  /** Returns whether a class that was loaded before the agent must be sent through again. */
  boolean wantsLoaded(Class<?> type, String name);
}
