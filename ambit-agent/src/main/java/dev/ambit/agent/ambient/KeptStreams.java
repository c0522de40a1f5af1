package dev.ambit.agent.ambient;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.agent.weave.Supertypes;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/**
 * The two streams that the fields held before there were handles. A logger may have kept one, so
 * their classes are hooked, and they act as handles of epoch zero. Streams that had been replaced
 * even earlier are left alone: a test runner talks to its parent process through those.
 */
@InJavaBase
public final class KeptStreams {
  // Each is written once, before any code is isolated.
  private static volatile @Nullable StreamHandle keptOut;
  private static volatile @Nullable StreamHandle keptErr;

  private KeptStreams() {}

  /** Notes the two streams, and puts the first handles in their place. */
  public static void takeOver() {
    keptOut = hook(true, System.out);
    keptErr = hook(false, System.err);
    Streams.beginEpoch();
  }

  private static StreamHandle hook(boolean isOut, @Nullable PrintStream present) {
    PrintStream stream = Streams.unwrap(present);
    Streams.hookClassOf(stream);
    return new StreamHandle(isOut, 0, stream);
  }

  /** Returns the handle that a stream from before the handles acts as, if it is one of the two. */
  static @Nullable StreamHandle standIn(@Nullable PrintStream stream) {
    StreamHandle out = keptOut;
    StreamHandle err = keptErr;
    return out != null && out.process == stream
        ? out
        : err != null && err.process == stream ? err : null;
  }

  /**
   * A {@code ConsoleHandler} buffers a record and flushes it under separate locks, so one scope's
   * flush could take another's record. This flushes under the first.
   */
  public static void logged(Object handler, Writer buffer) throws IOException {
    if (Supertypes.anyBeginsWith(handler.getClass(), "java.util.logging.ConsoleHandler")) {
      buffer.flush();
    }
  }
}
