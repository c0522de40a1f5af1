package dev.ambit.conformance.readme;

import dev.ambit.Operation;
import dev.ambit.TaskLocal;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The README's opening: one handler, before Ambit and with it. */
public final class Tenants {
  static final ThreadLocal<String> TENANT = new ThreadLocal<>();
  static final ExecutorService POOL = Executors.newFixedThreadPool(4);

  static void handle(String tenant) {
    TENANT.set(tenant);
    POOL.execute(() -> System.out.println("Billing " + TENANT.get()));
  }

  private Tenants() {}

  public static void main(String[] arguments) {
    if (arguments[0].equals("before")) {
      handle("acme"); // prints "Billing null"
    } else {
      TaskLocal.adopt(TENANT); // once, at start-up
      try (Operation request = Operation.start("bill")) {
        request.run(() -> handle("acme")); // prints "Billing acme"
      }
    }
    POOL.shutdown();
  }
}
