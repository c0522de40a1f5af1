package dev.ambit.agent.ambient;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.variables.TaskSlot;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** The buffer of one {@code captureOutput}. Work that outlives it finds it closed. */
@InJavaBase
public final class OutputCapture extends OutputStream {
  final Replacements replacements = new Replacements(Streams.outEpoch(), null);
  final PrintStream sink = new PrintStream(this, false, UTF_8);

  private final @Nullable OutputCapture outer;

  /** Null once closed. Written, and written to, under this object's lock. */
  private volatile @Nullable ByteArrayOutputStream buffer = new ByteArrayOutputStream();

  private OutputCapture(@Nullable OutputCapture outer) {
    this.outer = outer;
  }

  public static String of(Runnable body) {
    Delivery outside = Delivery.current();
    OutputCapture capture = new OutputCapture(innermostOpen(outside));
    boolean returned = false;
    String text;
    try {
      TaskSlot.setCarried(Delivery.beginning(capture, outside));
      body.run();
      returned = true;
    } finally {
      text = capture.finish();
      TaskSlot.setCarried(outside);
      if (!returned) {
        System.out.print(text);
      }
    }
    return text;
  }

  static @Nullable OutputCapture innermostOpen(@Nullable Delivery carried) {
    OutputCapture capture = carried == null ? null : carried.capture();
    while (capture != null && capture.buffer == null) {
      capture = capture.outer;
    }
    return capture;
  }

  private synchronized String finish() {
    ByteArrayOutputStream written = buffer;
    buffer = null;
    replacements.forget();
    return written == null ? "" : written.toString(UTF_8);
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    synchronized (this) {
      ByteArrayOutputStream open = buffer;
      if (open != null) {
        open.write(bytes, offset, length);
        return;
      }
    }
    // The capture ended after this write had chosen it.
    System.out.write(bytes, offset, length);
  }
}
