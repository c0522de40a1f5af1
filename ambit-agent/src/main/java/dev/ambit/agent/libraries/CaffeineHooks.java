package dev.ambit.agent.libraries;

import dev.ambit.agent.weave.Table;

/**
 * Caffeine's housekeeping, which evicts everyone's entries and sets the expiry timer. Its loaders
 * are ordinary {@code CompletableFuture} stages.
 */
public final class CaffeineHooks extends Table {
  public CaffeineHooks() {
    in("com/github/benmanes/caffeine/cache/BoundedLocalCache").method("maintenance").runInRoot();
    in("com/github/benmanes/caffeine/cache/Pacer").method("schedule").runInRoot();
  }
}
