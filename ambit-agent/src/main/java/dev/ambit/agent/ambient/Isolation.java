package dev.ambit.agent.ambient;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.variables.InheritedSlot;
import dev.ambit.engine.variables.Slot;
import java.lang.Thread.UncaughtExceptionHandler;
import java.util.Properties;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** An isolated scope's streams, properties and handler, which the scopes made in it share. */
@InJavaBase
public final class Isolation {
  private static final InheritedSlot SHARED = new InheritedSlot();

  /** Set in the scopes that isolated themselves. */
  private static final Slot OWNERS = new Slot(null);

  private static final Object AS_IN_ROOT = new Object();
  private static final ReentrantLock TRUST_STORE = new ReentrantLock();

  final Replacements out;
  final Replacements err;

  // The root's own objects, at the beginning and when last seen. The scope never writes to them.
  private final Properties firstProcess;
  private volatile Properties process;

  /** Written, like {@link #process}, under this object's lock. */
  private volatile Properties properties;

  /** Any of the scope's threads may replace it. */
  private volatile @Nullable Object handler = AS_IN_ROOT;

  private Isolation(@Nullable Isolation outer) {
    long now = Streams.beginEpoch();
    out = new Replacements(now, outer == null ? null : outer.out);
    err = new Replacements(now, outer == null ? null : outer.err);
    if (outer == null) {
      firstProcess = System.getProperties();
      process = firstProcess;
      properties = new PropertyOverlay(process);
    } else {
      firstProcess = outer.firstProcess;
      process = outer.process;
      Properties inherited = outer.properties;
      properties =
          inherited instanceof PropertyOverlay overlay
              ? overlay.branch()
              : (Properties) inherited.clone();
      handler = outer.handler;
    }
  }

  /** Links a slot's read, which may ask for a system property, before properties are in a slot. */
  public static void warmUp() {
    Object unused = OWNERS.get(ScopeState.ROOT);
  }

  public static synchronized void isolate(ScopeState scope) {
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
    if (own == null) {
      return process;
    }
    if (own.process != process) {
      own.follow(process);
    }
    return own.properties;
  }

  private synchronized void follow(Properties present) {
    if (properties instanceof PropertyOverlay overlay) {
      properties = overlay.over(present);
    }
    process = present;
  }

  /** Null, like the root's object saved in some constant, drops the scope's changes. */
  public static void setProperties(@Nullable Properties given) {
    Isolation own = current();
    if (own != null) {
      Properties unused = System.getProperties(); // Catches up with the root.
      own.replace(given);
    }
  }

  private synchronized void replace(@Nullable Properties given) {
    if (given == null || given == process || given == firstProcess) {
      properties = new PropertyOverlay(process);
    } else {
      properties = given instanceof PropertyOverlay overlay ? overlay.over(process) : given;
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
