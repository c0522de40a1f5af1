package dev.ambit.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * What a test, and the work that it handed off, has printed so far. Declare it as a parameter of a
 * {@link Scoped} test, or of its constructor or lifecycle methods. One given to a class-level
 * method has the output of the whole class, its tests included.
 *
 * <p>The output is still printed. What goes to a stream that the test installs itself is not here.
 * Raw bytes are read as UTF-8. Any thread may use any method.
 */
public final class CapturedOutput {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private CapturedOutput() {}

  /** Starts recording the streams of the current scope, which is isolated. */
  static CapturedOutput record() {
    CapturedOutput captured = new CapturedOutput();
    System.setOut(new PrintStream(new Tee(captured.out, System.out), false, UTF_8));
    System.setErr(new PrintStream(new Tee(captured.err, System.err), false, UTF_8));
    return captured;
  }

  /** Returns what has been printed to {@code System.out}. */
  public String out() {
    return out.toString(UTF_8);
  }

  /** Returns what has been printed to {@code System.err}. */
  public String err() {
    return err.toString(UTF_8);
  }

  private static final class Tee extends OutputStream {
    private final ByteArrayOutputStream copy;
    private final PrintStream original;

    Tee(ByteArrayOutputStream copy, PrintStream original) {
      this.copy = copy;
      this.original = original;
    }

    @Override
    public void write(int b) {
      copy.write(b);
      original.write(b);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      copy.write(bytes, offset, length);
      original.write(bytes, offset, length);
    }

    @Override
    public void flush() {
      original.flush();
    }
  }
}
