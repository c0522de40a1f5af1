package dev.ambit.agent.ambient;

import dev.ambit.agent.weave.InJavaBase;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code System.out} or {@code System.err} holds in one epoch; see {@link Streams}. The hooks
 * in {@code PrintStream} pass on its calls. Without them, it passes on the bytes that those make.
 */
@InJavaBase
final class StreamHandle extends PrintStream {
  final boolean isOut;
  final long epoch;

  /** The root's stream in this epoch. */
  final @Nullable PrintStream process;

  private final Delivery unrouted;

  StreamHandle(boolean isOut, long epoch, @Nullable PrintStream process) {
    super(OutputStream.nullOutputStream());
    out = new Unhooked();
    this.isOut = isOut;
    this.epoch = epoch;
    this.process = process;
    this.unrouted = Delivery.direct(process);
  }

  private final class Unhooked extends OutputStream {
    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      try (Delivery to = deliver()) {
        to.target().write(bytes, offset, length);
        to.target().flush();
      }
    }
  }

  Delivery deliver() {
    Delivery routed = Streams.route(this);
    return routed == null ? unrouted : routed;
  }

  /** An isolated scope cannot close the process's stream. */
  @Override
  public void close() {
    try (Delivery to = deliver()) {
      if (to.toProcess()) {
        to.target().flush();
      } else {
        to.target().close();
      }
    }
  }
}
