package dev.ambit.agent.ambient;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.rules.Unheard;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Switches the ambient hooks on at first use, since until then they would only slow the start. */
@InJavaBase
public final class AmbientState {
  /** The JVM's flag for a hidden class. */
  private static final int HIDDEN = 2;

  /** Null while the agent is starting. */
  private static volatile @Nullable Tables tables;

  /** The parts that are switched on one by one. */
  public enum Part {
    /** Static initialisers, the default locale and time zone, and the JDK's lazy caches. */
    DEFAULTS,
    /** The code that stores values for everyone. */
    STORAGE,
    /** The standard streams, the system properties and the default handler. */
    ISOLATION;

    @SuppressWarnings("ImmutableEnumChecker") // Set once, under the outer class's lock.
    private volatile boolean on;
  }

  /** What this class needs of the installer. */
  public interface Tables {
    void install(Part part);

    /** Returns a hidden class's file with its static initialiser hooked. */
    byte[] guardHidden(@Nullable ClassLoader loader, byte[] file);
  }

  private AmbientState() {}

  /** Only the first call counts. */
  public static synchronized void connect(Tables installer) {
    tables = Objects.requireNonNullElse(tables, installer);
  }

  public static void require(Part part) {
    if (!part.on && tables != null) {
      switchOn(part);
    }
  }

  private static synchronized void switchOn(Part part) {
    Object saved = Unheard.enterRoot();
    try {
      if (!part.on) {
        Objects.requireNonNull(tables).install(part);
        part.on = true;
      }
    } finally {
      Unheard.exit(saved);
    }
  }

  /** Returns the file to define a class from. One that is initialised at once needs no hook. */
  public static byte[] guarded(
      @Nullable ClassLoader loader, byte[] file, boolean initialise, int flags) {
    return initialise || (flags & HIDDEN) == 0
        ? file
        : Objects.requireNonNull(tables).guardHidden(loader, file);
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
      require(Part.STORAGE);
      // Whatever the code is, it reads back what it sets.
      ThreadCell.mine().defaultsHidden = null;
    }
    return scope;
  }
}
