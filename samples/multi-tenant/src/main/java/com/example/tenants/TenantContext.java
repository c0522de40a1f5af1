package com.example.tenants;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tenant that the current thread works for. */
final class TenantContext {
  private static final ThreadLocal<@Nullable String> CURRENT = new ThreadLocal<>();

  private TenantContext() {}

  static @Nullable String get() {
    return CURRENT.get();
  }

  static void set(@Nullable String tenant) {
    CURRENT.set(tenant);
  }

  static void clear() {
    CURRENT.remove();
  }

  static <T> T runAs(String tenant, Supplier<T> body) {
    String previous = get();
    set(tenant);
    try {
      return body.get();
    } finally {
      set(previous);
    }
  }
}
