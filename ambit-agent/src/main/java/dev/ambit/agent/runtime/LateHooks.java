package dev.ambit.agent.runtime;

/**
 * Applies the tables that wait for first use, because until then they would change nothing and only
 * slow the start. Each method throws {@link IllegalStateException} if a hook does not fit.
 */
public interface LateHooks {
  /** Hooks the default locale and time zone. */
  void applyDefaults();
}
