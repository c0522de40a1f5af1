package dev.ambit.engine;

/** A fiber's virtual thread, which a platform thread resumes by lending it its own stack. */
public interface InlineThread {
  /**
   * Gives the thread a turn, starting it if need be, and returns when the turn is over.
   *
   * @param again whether the caller has resumed some fiber before, and has entered no monitor since
   *     that it still holds
   */
  void resume(boolean again);

  /** Ends the turn, on the thread itself; returns false at once if the JVM cannot set it aside. */
  boolean suspend();
}
