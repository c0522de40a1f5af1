package dev.ambit.agent.ambient;

import dev.ambit.agent.weave.InJavaBase;

/**
 * Applies the tables that wait for first use, because until then they would change nothing and only
 * slow the start. Each method throws {@link IllegalStateException} if a hook does not fit.
 */
@InJavaBase
public interface LateHooks {
  /** Hooks the default locale and time zone, and the JDK's lazy caches. */
  void applyDefaults();

  /** Hooks the standard streams, the system properties and the default handler. */
  void applyIsolation();

  /** Hooks the class of a stream that code may have kept. */
  void applyToStream(Class<?> streamClass);
}
