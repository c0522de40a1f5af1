package dev.ambit.agent.ambient;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.variables.InheritedSlot;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The default locales that a scope or its creators have set; null where it follows the process.
 *
 * <p>The root reads and writes the JDK's own fields. What it sets is also noted in the slot, but
 * only so that scopes made later inherit it. Every write runs under the lock of {@code Locale}'s
 * class, which the JDK's setters take.
 */
@InJavaBase
public record Locales(@Nullable Locale general, @Nullable Locale display, @Nullable Locale format) {
  private static final Locales NONE = new Locales(null, null, null);
  private static final InheritedSlot SLOT = new InheritedSlot();

  /** Whether a scope can differ from the process. Until then a read looks at nothing else. */
  private static volatile boolean diverged;

  /** Notes what the root set before there were hooks, which shows only as a difference. */
  @SuppressWarnings("LockOnNonEnclosingClassLiteral") // It is the lock of the JDK's setters.
  public static void adoptRoots(Locale atStart) {
    synchronized (Locale.class) {
      // This also fills the JDK's lazy fields, so that no scope's properties ever will.
      Locales now =
          new Locales(
              Locale.getDefault(),
              Locale.getDefault(Locale.Category.DISPLAY),
              Locale.getDefault(Locale.Category.FORMAT));
      if (!(atStart.equals(now.general)
          && atStart.equals(now.display)
          && atStart.equals(now.format))) {
        SLOT.set(ScopeState.ROOT, now);
      }
    }
  }

  public static Locale get(Locale process) {
    Locale own = diverged ? current().general : null;
    return own == null ? process : own;
  }

  public static Locale get(Locale process, Locale.Category category) {
    if (!diverged) {
      return process;
    }
    Locale own = category == Locale.Category.FORMAT ? current().format : current().display;
    return own == null ? process : own;
  }

  private static Locales current() {
    ScopeState scope = AmbientState.reader();
    return scope == ScopeState.ROOT ? NONE : of(scope);
  }

  private static Locales of(ScopeState scope) {
    return SLOT.get(scope) instanceof Locales own ? own : NONE;
  }

  /** A null is left to the JDK, which refuses it. */
  public static boolean isScoped(@Nullable Locale locale) {
    return locale != null && ScopeState.current() != ScopeState.ROOT;
  }

  public static boolean isScoped(Locale.@Nullable Category category, @Nullable Locale locale) {
    return category != null && isScoped(locale);
  }

  public static void set(Locale locale) {
    store(new Locales(locale, locale, locale));
  }

  public static void set(Locale.Category category, Locale locale) {
    Locales old = of(ScopeState.current());
    store(
        category == Locale.Category.FORMAT
            ? new Locales(old.general, old.display, locale)
            : new Locales(old.general, locale, old.format));
  }

  private static void store(Locales locales) {
    ScopeState scope = AmbientState.writer();
    if (!diverged && (scope != ScopeState.ROOT || locales.replacesAnyOf(of(scope)))) {
      diverged = true;
    }
    SLOT.set(scope, locales);
  }

  private boolean replacesAnyOf(Locales old) {
    return (old.general != null && old.general != general)
        || (old.display != null && old.display != display)
        || (old.format != null && old.format != format);
  }
}
