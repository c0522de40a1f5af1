package dev.ambit.agent.workers;

import dev.ambit.agent.weave.InJavaBase;
import java.util.List;

/** What reading a class file has shown of a loop, or of one call in it, as bits. */
@InJavaBase
public final class Shape {
  /** The method serves everyone, whatever its queues may show. */
  public static final int SERVES = 1;

  /** The method serves everyone, unless it takes from a queue that is its operation's own. */
  public static final int SUSPECT = 1 << 1;

  /** Only a flag or an interrupt ends the loop. */
  public static final int ENDLESS = 1 << 2;

  /** The loop is what some thread or task exists to run. */
  public static final int BODY = 1 << 3;

  /** The loop ends when it finds nothing to take. */
  public static final int ENDS_WHEN_EMPTY = 1 << 4;

  /** Whoever adds to the queue goes on to drain it. */
  public static final int COMBINES = 1 << 5;

  /** What it takes may be collected, and handled later. */
  public static final int BATCHES = 1 << 6;

  /** The call waits for as long as it takes. */
  public static final int BLOCKS = 1 << 7;

  /** The call waits for a time. */
  public static final int TIMED = 1 << 8;

  /** The call takes from something that is evidently fed by other threads. */
  public static final int CONTENDED = 1 << 9;

  /** The method may be a short call of an operation's own code, which is still at work. */
  public static final int PASSING = 1 << 10;

  /** It stands for one call, and not for a method. */
  public static final int ASIDE = 1 << 11;

  /** How the name of a flag that stops a service ends, whether it begins with a capital or not. */
  public static final List<String> STOP_FLAGS =
      List.of("unning", "topped", "topped_", "topRequested", "hutdownRequested", "isSubscribed");

  /** How the name of a method ends that says that it serves until it is stopped. */
  public static final List<String> UNTIL_STOPPED =
      List.of(
          "UntilHalt",
          "UntilStopped",
          "UntilShutdown",
          "serveForever",
          "runForever",
          "loopForever");

  private Shape() {}

  /** Takes a method's name and descriptor. Its loop may be any number of calls away. */
  public static boolean servesByName(String signature) {
    return signature.endsWith(")V")
        && endsWithAny(signature.substring(0, signature.indexOf('(')), UNTIL_STOPPED);
  }

  public static boolean isStopFlag(String name) {
    return endsWithAny(name, STOP_FLAGS);
  }

  private static boolean endsWithAny(String name, List<String> endings) {
    for (String ending : endings) {
      if (name.endsWith(ending)) {
        return true;
      }
    }
    return false;
  }

  public static boolean has(int shape, int any) {
    return (shape & any) != 0;
  }
}
