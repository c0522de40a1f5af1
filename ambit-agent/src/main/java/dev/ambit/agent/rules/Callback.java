package dev.ambit.agent.rules;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.frames.Ticket;
import dev.ambit.engine.frames.WeakFrame;
import dev.ambit.engine.support.Background;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a callback of any interface type, and runs it in a token's frame. {@link
 * CallbackClasses} makes a subclass for each class of callback. A {@code Proxy} would not do: it
 * wraps the checked exceptions that Kotlin and Scala throw freely.
 *
 * <p>The root's callbacks are wrapped too, or they would run as whoever calls them. Two wrappers of
 * equal callbacks are equal, so a library can find one again to remove it.
 */
@InJavaBase
public abstract class Callback {
  /** For a class of callback, its wrapper as each interface; this class itself if there is none. */
  private static final class Wrappers extends ClassValue<Map<Class<?>, Class<?>>> {
    static final Wrappers ALL = new Wrappers();

    @Override
    protected Map<Class<?>, Class<?>> computeValue(Class<?> type) {
      return new ConcurrentHashMap<>(2);
    }
  }

  // Written before the wrapper is given to anyone. Later the token may only become a weak one.
  private @Nullable Object token;
  private Object target = "";

  private Callback() {}

  public static @Nullable Object callback(Class<?> type, @Nullable Object target) {
    return wrap(type, target, ThreadCell.mine().capture());
  }

  public static @Nullable Object once(Class<?> type, @Nullable Object target) {
    Frame frame = ThreadCell.mine().capture();
    return wrap(type, target, frame == null ? null : Ticket.waiting(frame));
  }

  /** A task that its library throws away lets go of its operation when it is collected. */
  public static @Nullable Object queued(Class<?> type, @Nullable Object target) {
    Frame frame = ThreadCell.mine().capture();
    Object wrapped = wrap(type, target, null);
    if (frame != null && wrapped != target && wrapped instanceof Callback wrapper) {
      Ticket ticket = Ticket.holding(frame);
      wrapper.token = ticket;
      if (frame.scope.operation() != null) {
        Background.whenUnreachable(wrapper, () -> Handoff.dropUnderLock(ticket));
      }
    }
    return wrapped;
  }

  public static void refused(@Nullable Object wrapped) {
    if (wrapped instanceof Callback wrapper) {
      Handoff.drop(wrapper.token);
    }
  }

  /** Returns a callback in a wrapper, unless it has one: the first scope to give it is its own. */
  public static @Nullable Object wrap(
      Class<?> type, @Nullable Object target, @Nullable Object token) {
    if (target == null || target instanceof Callback) {
      return target;
    }
    Map<Class<?>, Class<?>> known = Wrappers.ALL.get(target.getClass());
    Class<?> made = known.get(type);
    if (made == null) {
      made = Agent.get().wrapperOf(target.getClass(), type);
      made = made == null ? Callback.class : made;
      known.putIfAbsent(type, made);
    }
    if (made == Callback.class) {
      return target;
    }
    Callback wrapper = (Callback) Unsafe.getUnsafe().allocateInstance(made);
    wrapper.target = target;
    wrapper.token = token;
    return wrapper;
  }

  public static @Nullable Object enter(Object wrapper) {
    return Handoff.enter(((Callback) wrapper).token);
  }

  /**
   * As {@link #enter}, for a subscriber's last signal: its publisher may keep it for long after.
   */
  public static @Nullable Object enterLast(Object wrapper) {
    Object token = ((Callback) wrapper).token;
    if (token instanceof Frame frame && !(frame instanceof WeakFrame)) {
      ((Callback) wrapper).token = new WeakFrame(frame);
    }
    return Handoff.enter(token);
  }

  /** Returns the token of a wrapper, and null for anything else. */
  public static @Nullable Object tokenOf(@Nullable Object wrapped) {
    return wrapped instanceof Callback wrapper ? wrapper.token : null;
  }

  /** Returns the callback inside a wrapper, and anything else as it is. */
  public static @Nullable Object unwrap(@Nullable Object object) {
    return object instanceof Callback wrapper ? wrapper.target : object;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return target.equals(other instanceof Callback that ? that.target : other);
  }

  @Override
  public final int hashCode() {
    return target.hashCode();
  }

  @Override
  public final String toString() {
    return target.toString();
  }
}
