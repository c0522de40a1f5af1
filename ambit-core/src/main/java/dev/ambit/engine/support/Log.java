package dev.ambit.engine.support;

import org.jspecify.annotations.Nullable;

/** Reports what has no caller to throw to, through the {@code dev.ambit} system logger. */
public final class Log {
  private Log() {}

  /** Logs a warning. Never throws: callers are in the middle of the JDK's own bookkeeping. */
  public static void warn(String message, @Nullable Throwable cause) {
    try {
      System.getLogger("dev.ambit").log(System.Logger.Level.WARNING, message, cause);
    } catch (Throwable unreportable) {
      // The logger is the last resort, and it is out of stack, out of memory or broken.
    }
  }

  /** Quotes a user's text so that it cannot begin a log line of its own. */
  public static String quote(String text) {
    return '"' + text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?") + '"';
  }
}
