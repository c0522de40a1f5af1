package dev.ambit.agent.ambient;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.rules.Unheard;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Switches the ambient hooks on at first use, since until then they would only slow the start. */
@InJavaBase
public final class AmbientState {
  private static final Locale LOCALE_AT_START = Locale.getDefault();

  /** The JVM's flag for a hidden class. */
  private static final int HIDDEN = 2;

  /** Null while the agent is starting. */
  private static volatile @Nullable Tables tables;

  private static volatile boolean prepared;
  private static volatile boolean guardsStorage;
  private static volatile boolean canIsolate;

  /** What this class needs of the installer. */
  public interface Tables {
    /** Hooks static initialisers, the default locale and time zone, and the JDK's lazy caches. */
    void installDefaults();

    /** Returns a hidden class's file with its static initialiser hooked. */
    byte[] guardHidden(@Nullable ClassLoader loader, byte[] file);

    /** Hooks the code that stores values for everyone. */
    void installStorage();

    /** Hooks the standard streams, the system properties and the default handler. */
    void installIsolation();

    /** Hooks the class of a stream that code may write to directly. */
    void installInStream(Class<?> streamClass);
  }

  private AmbientState() {}

  /** Only the first call counts. */
  public static synchronized void connect(Tables installer) {
    if (tables == null) {
      tables = installer;
    }
  }

  static Tables tables() {
    return Objects.requireNonNull(tables);
  }

  public static void prepareForScopes() {
    if (!prepared && tables != null) {
      prepare();
    }
  }

  private static synchronized void prepare() {
    if (!prepared) {
      tables().installDefaults();
      Locales.adoptRoots(LOCALE_AT_START);
      Zones.adoptRoots();
      prepared = true;
    }
  }

  /** Returns the file to define a class from. One that is initialised at once needs no hook. */
  public static byte[] guarded(
      @Nullable ClassLoader loader, byte[] file, boolean initialise, int flags) {
    return initialise || (flags & HIDDEN) == 0 ? file : tables().guardHidden(loader, file);
  }

  /**
   * Returns the scope whose zone and locale the caller sees: the root, if it stores for everyone.
   */
  static ScopeState reader() {
    ThreadCell cell = ThreadCell.mine();
    Frame frame = cell.frame;
    return frame == null || frame.scope == cell.defaultsHidden ? ScopeState.ROOT : frame.scope;
  }

  /** Returns the caller's scope, once it is safe for that to set a zone or a locale. */
  static ScopeState writer() {
    ScopeState scope = ScopeState.current();
    if (scope != ScopeState.ROOT) {
      if (!guardsStorage) {
        guardStorage();
      }
      // Whatever the code is, it reads back what it sets.
      ThreadCell.mine().defaultsHidden = null;
    }
    return scope;
  }

  private static synchronized void guardStorage() {
    Object saved = Unheard.enterRoot();
    try {
      if (!guardsStorage) {
        tables().installStorage();
        guardsStorage = true;
      }
    } finally {
      Unheard.exit(saved);
    }
  }

  static synchronized void hookStream(Class<?> streamClass) {
    Object saved = Unheard.enterRoot();
    try {
      tables().installInStream(streamClass);
    } finally {
      Unheard.exit(saved);
    }
  }

  public static void isolate() {
    prepareForIsolation();
    Isolation.isolate(ScopeState.current());
  }

  public static String captureOutput(Runnable body) {
    prepareForIsolation();
    return OutputCapture.of(body);
  }

  private static void prepareForIsolation() {
    if (canIsolate) {
      return;
    }
    Object saved = Unheard.enterRoot();
    try {
      synchronized (AmbientState.class) {
        if (!canIsolate) {
          prepare();
          Isolation.warmUp();
          tables().installIsolation();
          KeptStreams.takeOver();
          canIsolate = true;
        }
      }
    } finally {
      Unheard.exit(saved);
    }
  }
}
