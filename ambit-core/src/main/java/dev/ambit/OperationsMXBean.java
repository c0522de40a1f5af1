package dev.ambit;

import java.util.List;
import java.util.Map;

/** {@link Diagnostics} as JMX shows it, once {@link Diagnostics#registerMBean()} was called. */
public interface OperationsMXBean {
  /** Returns {@link Diagnostics#startedCount()}. */
  long getStartedCount();

  /** Returns {@link Diagnostics#endedCount()}. */
  long getEndedCount();

  /** Returns {@link Diagnostics#liveOperations()}. */
  List<Row> getLiveOperations();

  /**
   * A {@link Diagnostics.LiveOperation} in types that any JMX client knows.
   *
   * @param name the operation's name
   * @param ageMillis the time since it started
   * @param state how far it has come
   * @param cancelled whether it was cancelled
   * @param threads each thread's id and name
   * @param holders what holds it, in words
   * @param tags its tags
   */
  record Row(
      String name,
      long ageMillis,
      Diagnostics.State state,
      boolean cancelled,
      List<String> threads,
      String holders,
      Map<String, String> tags) {}
}
