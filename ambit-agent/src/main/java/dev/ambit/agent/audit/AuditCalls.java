package dev.ambit.agent.audit;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import org.jspecify.annotations.Nullable;

/**
 * What the audit's hooks call. The audit uses thread locals and callbacks itself, so a thread is
 * muted while it reports, and a thread that is muted reports nothing but a field's name.
 */
@InJavaBase
public final class AuditCalls {
  /** What happened. */
  public enum Event {
    /** An object was written to the field that the detail names. */
    NAMED,
    /** A thread local was set to the detail; to null if it was removed. */
    SET,
    /** A thread local was read, and gave the detail. */
    READ,
    /** A callback was given to a method that keeps it. The detail has the rule for that method. */
    GIVEN,
    /** A callback is about to be called. */
    CALLING,
    /** The default that the subject names is about to be set. */
    DEFAULT
  }

  /** Hears of each event on the thread where it happens, and throws nothing. */
  public interface Listener {
    void heard(Event event, Object subject, @Nullable Object detail);
  }

  private static volatile @Nullable Listener listener;

  private AuditCalls() {}

  /** Only the first call counts. */
  public static synchronized void connect(Listener audit) {
    if (listener == null) {
      listener = audit;
    }
  }

  public static void named(@Nullable Object value, String field) {
    Listener audit = listener;
    if (audit != null && value instanceof ThreadLocal<?>) {
      audit.heard(Event.NAMED, value, field);
    }
  }

  public static void set(Object variable, @Nullable Object value) {
    report(Event.SET, variable, value);
  }

  public static void removed(Object variable) {
    report(Event.SET, variable, null);
  }

  public static void read(Object variable, @Nullable Object value) {
    if (ThreadCell.mine().frame != null) {
      report(Event.READ, variable, value);
    }
  }

  public static void given(@Nullable Object callback, String rule) {
    report(Event.GIVEN, callback, rule);
  }

  public static void calling(@Nullable Object callback) {
    report(Event.CALLING, callback, null);
  }

  public static void settingDefault(String what) {
    report(Event.DEFAULT, what, null);
  }

  private static void report(Event event, @Nullable Object subject, @Nullable Object detail) {
    ThreadCell cell = ThreadCell.mine();
    Listener audit = listener;
    if (audit != null && subject != null && !cell.muted) {
      cell.muted = true;
      try {
        audit.heard(event, subject, detail);
      } finally {
        cell.muted = false;
      }
    }
  }
}
