package dev.ambit.agent.ambient;

import dev.ambit.agent.weave.InJavaBase;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** The history of one standard stream, in one isolation or capture. {@link Streams} says why. */
@InJavaBase
final class Replacements {
  /**
   * A stream that was installed, and the replacement before it.
   *
   * @param epoch when it was installed
   * @param floor when the isolation or capture that installed it began
   * @param restored for a restore, the replacement that it brought back, if any
   */
  record Replacement(
      @Nullable PrintStream stream,
      long epoch,
      long floor,
      boolean isRestore,
      @Nullable Replacement restored,
      @Nullable Replacement previous) {}

  /** When the isolation or capture began. */
  final long since;

  /** Written under the lock of {@link Streams}. */
  private volatile @Nullable Replacement newest;

  Replacements(long since, @Nullable Replacements inherited) {
    this.since = since;
    this.newest = inherited == null ? null : inherited.newest;
  }

  void replace(@Nullable PrintStream stream, long epoch) {
    newest = new Replacement(stream, epoch, since, false, null, newest);
  }

  /** Brings back the stream of an earlier epoch, but none from before the beginning. */
  void restore(long saved, long epoch) {
    newest = new Replacement(null, epoch, since, true, asOf(Math.max(saved, since)), newest);
  }

  /** Returns the replacement that was in force in an epoch, or null if none was. */
  @Nullable Replacement asOf(long epoch) {
    Replacement found = newest;
    while (found != null && found.epoch > epoch) {
      found = found.previous;
    }
    return found != null && found.isRestore ? found.restored : found;
  }

  void forget() {
    newest = null;
  }
}
