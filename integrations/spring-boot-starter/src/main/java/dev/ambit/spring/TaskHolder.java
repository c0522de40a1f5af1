package dev.ambit.spring;

import dev.ambit.TaskLocal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.RequestAttributes;

/**
 * The values of one of Spring's holders, in a task value.
 *
 * <p>A value that is set during a servlet request may read that request. Every thread but the
 * request's own gets a stand-in for it, made when one first asks; see {@link RequestLease}.
 */
abstract class TaskHolder {
  private final TaskLocal<Object> values = new TaskLocal<>();

  private static final class Leased {
    final Object original;
    final Dispatch dispatch;
    private final Supplier<Object> makeStandIn;

    /** Threads that race make one each, and either will do. */
    private volatile @Nullable Object standIn;

    Leased(Object original, Dispatch dispatch, Supplier<Object> makeStandIn) {
      this.original = original;
      this.dispatch = dispatch;
      this.makeStandIn = makeStandIn;
    }

    Object standIn() {
      Object made = standIn;
      if (made == null) {
        made = makeStandIn.get();
        standIn = made;
      }
      return made;
    }
  }

  /** Returns what makes a value's stand-in, or null if it needs none. */
  abstract @Nullable Supplier<Object> standInFor(Object value, Dispatch dispatch);

  /** Called as the request's own thread replaces or removes a value that has a stand-in. */
  void leaving(Object value, Dispatch dispatch) {}

  final @Nullable Object get() {
    Object value = values.get();
    if (value instanceof Leased leased) {
      return leased.dispatch.isOnThisThread() ? leased.original : leased.standIn();
    }
    return value;
  }

  final void set(@Nullable Object value) {
    Object old = values.get();
    if (old == value) {
      return;
    }
    Dispatch dispatch = value == null ? null : Dispatch.current();
    Supplier<Object> standIn =
        value == null || dispatch == null ? null : standInFor(value, dispatch);
    values.set(
        value == null || dispatch == null || standIn == null
            ? value
            : new Leased(value, dispatch, standIn));
    if (old instanceof Leased leased && leased.dispatch.isOnThisThread()) {
      leaving(leased.original, leased.dispatch);
    }
  }

  /** For {@code RequestContextHolder}. It loads no servlet class outside a servlet request. */
  static final class Requests extends TaskHolder {
    @Override
    @Nullable Supplier<Object> standInFor(Object attributes, Dispatch dispatch) {
      return DetachedAttributes.standInFor(attributes, dispatch);
    }

    @Override
    void leaving(Object attributes, Dispatch dispatch) {
      SessionChanges changes = dispatch.lease.sessionChangesIfAny();
      if (changes != null) {
        changes.setAgain((RequestAttributes) attributes);
      }
    }
  }

  /** For {@code LocaleContextHolder}. */
  static final class Locales extends TaskHolder {
    @Override
    @Nullable Supplier<Object> standInFor(Object context, Dispatch dispatch) {
      return DetachedLocale.standInFor(context, dispatch);
    }
  }
}
