package dev.ambit.agent.runtime;

import dev.ambit.engine.InheritedSlot;
import dev.ambit.engine.ScopeState;
import dev.ambit.engine.Slot;
import java.lang.Thread.UncaughtExceptionHandler;
import java.util.Properties;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** An isolated scope's streams, properties and handler, which the scopes made in it share. */
public final class Isolation {
  private static final InheritedSlot SHARED = new InheritedSlot();

  /** Set in the scopes that isolated themselves. */
  private static final Slot OWNERS = new Slot(null);

  private static final Object AS_IN_ROOT = new Object();
  private static final ReentrantLock TRUST_STORE = new ReentrantLock();

  final Replacements out;
  final Replacements err;

  /** The root's own object, which the scope must never write to. */
  private final Properties process;

  // Any of the scope's threads may replace these.
  private volatile Properties properties;
  private volatile @Nullable Object handler = AS_IN_ROOT;

  private Isolation(@Nullable Isolation outer) {
    long now = Streams.beginEpoch();
    out = new Replacements(now, outer == null ? null : outer.out);
    err = new Replacements(now, outer == null ? null : outer.err);
    if (outer == null) {
      process = System.getProperties();
      properties = new PropertyOverlay(process);
    } else {
      Properties inherited = outer.properties;
      process = outer.process;
      properties =
          inherited instanceof PropertyOverlay overlay
              ? overlay.branch()
              : (Properties) inherited.clone();
      handler = outer.handler;
    }
  }

  /** Links a slot's read, which may ask for a system property, before properties are in a slot. */
  static void warmUp() {
    Object unused = OWNERS.get(ScopeState.ROOT);
  }

  static synchronized void isolate(ScopeState scope) {
    if (OWNERS.get(scope) == null) {
      SHARED.set(scope, new Isolation(of(scope)));
      OWNERS.set(scope, true);
    }
  }

  static @Nullable Isolation of(ScopeState scope) {
    return scope == ScopeState.ROOT ? null : (Isolation) SHARED.get(scope);
  }

  private static @Nullable Isolation current() {
    return of(ScopeState.current());
  }

  public static boolean isInForce() {
    return current() != null;
  }

  public static Properties properties(Properties process) {
    Isolation own = current();
    return own == null ? process : own.properties;
  }

  /** Null, like the root's object saved in some constant, drops the scope's changes. */
  public static void setProperties(@Nullable Properties given) {
    Isolation own = current();
    if (own != null) {
      own.properties =
          given == null || given == own.process ? new PropertyOverlay(own.process) : given;
    }
  }

  public static @Nullable UncaughtExceptionHandler handler(
      @Nullable UncaughtExceptionHandler process) {
    Isolation own = current();
    Object handler = own == null ? AS_IN_ROOT : own.handler;
    return handler == AS_IN_ROOT ? process : (UncaughtExceptionHandler) handler;
  }

  public static void setHandler(@Nullable UncaughtExceptionHandler handler) {
    Isolation own = current();
    if (own != null) {
      own.handler = handler;
    }
  }

  /**
   * The JDK caches one trust store beside the properties that chose it, and reads the two without a
   * lock. Scopes whose properties differ could get each other's, so they take turns.
   */
  @SuppressWarnings("LockNotBeforeTry") // The hook at each exit unlocks.
  public static void lockTrustStore() {
    TRUST_STORE.lock();
  }

  public static void unlockTrustStore() {
    TRUST_STORE.unlock();
  }
}
