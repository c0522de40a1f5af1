package dev.ambit;

import static java.util.Objects.requireNonNull;

import dev.ambit.engine.Host;

/**
 * Gives a scope its own copy of state that the JDK keeps for the whole process. Code goes on using
 * the JDK's own methods. The default locale and time zone need no call: under the agent they always
 * follow the scope.
 *
 * <p>From the first call of either method, {@code System.out} and {@code System.err} hold streams
 * of Ambit's that pass each call on. So after {@code System.setOut(stream)}, output reaches that
 * stream as ever, but {@code System.out == stream} is false.
 *
 * <p>Any thread may call either method. The first call in a JVM rewrites a few of the JDK's
 * classes.
 */
public final class Ambient {
  static {
    Host.link(Host.LINKAGE);
  }

  private Ambient() {}

  /**
   * Gives the current scope its own {@code System.out}, {@code System.err}, system properties and
   * default uncaught-exception handler. Scopes created in it from now on share them, until they
   * call this too. A second call in the same scope does nothing.
   *
   * <p>Each starts as the scope sees it now. What the scope then changes is seen by no other. What
   * it has not changed follows the root, so a property that a static initialiser sets is seen.
   *
   * <p>A stream read from {@code System.out} or {@code System.err} before this call, as a logger's
   * is, follows the scope's replacements. One read afterwards goes on meaning the stream of that
   * moment, so it can be restored, or written to by its replacement. Replaced streams stay
   * reachable for as long as the scope does.
   *
   * @throws IllegalStateException in the root scope, or without the agent
   */
  public static void isolate() {
    if (Host.AGENT && Scope.getCurrent() == Scope.getRootScope()) {
      throw new IllegalStateException(
          "The root scope's streams and properties are the process's, so it cannot be isolated."
              + " Call Ambient.isolate() inside a scope: new Scope().run(...).");
    }
    Host.INSTANCE.isolate();
  }

  /**
   * Runs a body and returns what it printed to {@code System.out}, in place of printing it. That
   * includes what the work that it hands off, and the scopes that it enters, print before it
   * returns; it does not wait for them, and their later output goes where the caller's does. It
   * works in the root too. {@code System.err} is not captured.
   *
   * <p>Captures nest, the innermost taking the output, and concurrent ones do not mix. A {@code
   * System.setOut} by the body lasts as long as the capture and affects nothing outside it. Raw
   * bytes are read as UTF-8. If the body throws, what it printed is printed after all.
   *
   * @throws IllegalStateException without the agent
   */
  public static String captureOutput(Runnable body) {
    requireNonNull(body, "body");
    return Host.INSTANCE.captureOutput(body);
  }
}
