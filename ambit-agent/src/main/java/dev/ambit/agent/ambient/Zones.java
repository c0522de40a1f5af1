package dev.ambit.agent.ambient;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.variables.InheritedSlot;
import java.lang.reflect.Field;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Each scope's default time zone, kept as {@link Locales} keeps its locales. */
@InJavaBase
public final class Zones {
  private static final String CONFIGURED = "user.timezone";

  /** Stands for {@code setDefault(null)} until the next read, which consults the property. */
  private static final Object RESET = new Object();

  private static final InheritedSlot SLOT = new InheritedSlot();

  /** Whether a scope can differ from the process. Until then a read looks at nothing else. */
  private static volatile boolean diverged;

  private Zones() {}

  /** Notes a zone that the root set before there were hooks, without making the JDK choose one. */
  public static void adoptRoots() {
    Object chosen;
    try {
      Unsafe unsafe = Unsafe.getUnsafe();
      Field field = TimeZone.class.getDeclaredField("defaultTimeZone");
      chosen =
          unsafe.getReferenceAcquire(
              unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field));
    } catch (NoSuchFieldException | LinkageError different) {
      // Scopes still see that zone, for as long as it is the process's.
      return;
    }
    if (chosen instanceof TimeZone zone && !zone.getID().equals(System.getProperty(CONFIGURED))) {
      SLOT.set(ScopeState.ROOT, zone);
    }
  }

  static boolean haveDiverged() {
    return diverged;
  }

  /** Returns the default zone itself, which the JDK clones before anyone can change it. */
  public static TimeZone get(TimeZone process) {
    if (!diverged) {
      return process;
    }
    ScopeState scope = AmbientState.reader();
    Object own = scope == ScopeState.ROOT ? null : SLOT.get(scope);
    if (own == RESET) {
      String id = System.getProperty(CONFIGURED, "");
      own = id.isEmpty() ? null : TimeZone.getTimeZone(id);
      SLOT.set(scope, own);
    }
    return own == null ? process : (TimeZone) own;
  }

  public static boolean isScoped() {
    return ScopeState.current() != ScopeState.ROOT;
  }

  public static void set(@Nullable TimeZone zone) {
    ScopeState scope = AmbientState.writer();
    boolean inRoot = scope == ScopeState.ROOT;
    if (!diverged && (!inRoot || SLOT.get(scope) != null)) {
      diverged = true;
    }
    SLOT.set(scope, zone != null ? zone.clone() : inRoot ? null : RESET);
  }
}
