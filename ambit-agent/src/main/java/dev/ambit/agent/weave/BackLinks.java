package dev.ambit.agent.weave;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Lets an attachment name an object that its owner already keeps, and that may refer back to the
 * owner. In a {@link WeakTable} that would keep both for ever, so there the link is weak.
 */
@InJavaBase
public final class BackLinks {
  private static final class Weak extends WeakReference<Object> {
    Weak(Object target) {
      super(target);
    }
  }

  private BackLinks() {}

  public static Object from(Object owner, Object target) {
    return Attachment.of(owner).offset() >= 0 ? target : new Weak(target);
  }

  /** Returns a link's target, and anything else as it is. */
  public static @Nullable Object follow(@Nullable Object link) {
    return link instanceof Weak weak ? weak.get() : link;
  }
}
