package dev.ambit.conformance.adoption;

import dev.ambit.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Thread locals in each kind of field that a rule may name. */
@SuppressWarnings("ThreadLocalUsage")
public final class Legacy {
  static final ThreadLocal<String> TENANT = new ThreadLocal<>();
  static final ThreadLocal<String> UNNAMED = new ThreadLocal<>();
  static final List<String> NAMES = new ArrayList<>();
  private static @Nullable ThreadLocal<String> lazy;

  final ThreadLocal<String> user = new ThreadLocal<>();

  static synchronized ThreadLocal<String> lazy() {
    if (lazy == null) {
      lazy = new ThreadLocal<>();
    }
    return lazy;
  }

  public static void main(String[] arguments) {
    try (Scope.Entry request = new Scope().enter()) {
      TENANT.set("acme");
      System.out.println(CompletableFuture.supplyAsync(TENANT::get).join());
    }
  }
}
