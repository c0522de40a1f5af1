package dev.ambit.agent.ambient;

import dev.ambit.agent.ambient.Replacements.Replacement;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.variables.TaskSlot;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * One call on its way to a stream, and what the calls that this stream makes in turn need to know.
 * It is the frame's carried value meanwhile, so that it follows a stream that writes from a task.
 *
 * @param stream where the call goes; null if that is what the program installed
 * @param capture the innermost capture, which may have closed since
 * @param out the replacement of {@code System.out} that the code is inside, if any
 * @param err the same for {@code System.err}
 * @param toProcess whether the call has left the scope, after which nothing is routed
 * @param before the carried value to go back to
 */
@InJavaBase
record Delivery(
    @Nullable PrintStream stream,
    @Nullable OutputCapture capture,
    @Nullable Replacement out,
    @Nullable Replacement err,
    boolean toProcess,
    boolean isCarried,
    @Nullable Delivery before)
    implements AutoCloseable {

  /** Returns the calling code's carried value. */
  static @Nullable Delivery current() {
    return (Delivery) TaskSlot.carried(ThreadCell.mine().frame);
  }

  /** Returns a delivery that leaves the frame alone. */
  static Delivery direct(@Nullable PrintStream stream) {
    return new Delivery(stream, null, null, null, false, false, null);
  }

  /** Returns the carried value for the body of a capture. */
  static Delivery beginning(OutputCapture capture, @Nullable Delivery outside) {
    return new Delivery(
        null, capture, null, outside == null ? null : outside.err, false, false, null);
  }

  /** Begins a call on the process's stream. */
  static Delivery toProcess(@Nullable PrintStream stream, @Nullable Delivery outside) {
    return new Delivery(stream, null, null, null, true, true, outside).carry();
  }

  /** Begins a call on a replacement. */
  static Delivery to(Replacement target, boolean isOut, @Nullable Delivery outside) {
    OutputCapture capture = outside == null ? null : outside.capture;
    Replacement out = isOut ? target : outside == null ? null : outside.out;
    Replacement err = !isOut ? target : outside == null ? null : outside.err;
    return new Delivery(target.stream(), capture, out, err, false, true, outside).carry();
  }

  private Delivery carry() {
    TaskSlot.setCarried(this);
    return this;
  }

  PrintStream target() {
    if (stream == null) {
      throw new NullPointerException("System.out or System.err was set to null");
    }
    return stream;
  }

  @Override
  public void close() {
    if (isCarried) {
      TaskSlot.setCarried(before);
    }
  }
}
