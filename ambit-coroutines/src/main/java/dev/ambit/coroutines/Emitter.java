package dev.ambit.coroutines;

import org.jspecify.annotations.Nullable;

/**
 * A generator body's way to hand out elements.
 *
 * <p>The agent turns each call of these methods into a point at which the body is suspended, so an
 * emitter is not an ordinary object. A body may call it, outside {@code synchronized}, and may pass
 * it to a method that declares an {@code Emitter} parameter, which is then under the same rules. It
 * may not store it, return it, or use it in a lambda or an inner class.
 *
 * @param <T> the type of the elements
 */
public sealed interface Emitter<T extends @Nullable Object> permits Activation {
  /**
   * Hands an element to the consumer, and returns when the consumer wants another. Throws what the
   * consumer gives to {@link Generator#throwInto}.
   *
   * @return what the consumer gave to {@link Generator#send}, or null
   */
  @Nullable Object emit(T element);

  /**
   * Hands out all the remaining elements of a source.
   *
   * <p>If the source is a {@link Generator}, it runs in its own scope, gets what the consumer sends
   * and throws in, and is closed if this generator is. Nothing else may use it meanwhile. Its
   * failure is thrown here, as it would be to any consumer. An element costs the same however many
   * generators it passes through.
   *
   * @return the source's {@linkplain Generator#getReturn() return value}, or null
   */
  @Nullable Object emitAll(Iterable<? extends T> source);
}
