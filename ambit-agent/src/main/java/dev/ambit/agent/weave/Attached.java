package dev.ambit.agent.weave;

import org.jspecify.annotations.Nullable;

/**
 * What a final class can be made to implement, so that a hook reaches its {@link Attachment} with
 * no look-up: where the compiler knows the object's class, a call is one memory access. Reflection
 * shows it, so it is only for a library's internal classes.
 */
@InJavaBase
public interface Attached {
  @Nullable Object ambitAttachment();

  void ambitAttach(@Nullable Object value);
}
