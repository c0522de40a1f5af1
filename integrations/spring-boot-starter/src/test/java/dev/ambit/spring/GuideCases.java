package dev.ambit.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import dev.ambit.Registration;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The examples of the guides to a foreign thread local and to migrating. */
class GuideCases {
  private final ExecutorService pool = Executors.newSingleThreadExecutor();

  @AfterEach
  void stop() {
    pool.shutdownNow();
  }

  /** Stands for a library that cannot be changed. */
  static final class Legacy {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private Legacy() {}

    static String getTenant() {
      return TENANT.get();
    }

    static void setTenant(String tenant) {
      TENANT.set(tenant);
    }
  }

  static final class Tenants {
    private static final ScopeLocal<String> TENANT = ScopeLocal.inheritable();

    private Tenants() {}

    static Registration install() {
      return Scope.onChange((entered, left) -> Legacy.setTenant(TENANT.get(entered)));
    }

    static void begin(String tenant) {
      TENANT.set(tenant);
      Legacy.setTenant(tenant); // This thread is in the scope already.
    }
  }

  private String tenantOnThePool(String tenant) throws Exception {
    return new Scope()
        .call(
            () -> {
              Tenants.begin(tenant);
              return pool.submit(Legacy::getTenant).get();
            });
  }

  @Test
  void aListenerKeepsAForeignThreadLocalInStep() throws Exception {
    assertThat(tenantOnThePool("acme")).as("without the listener").isNull();

    try (Registration listener = Tenants.install()) {
      assertThat(tenantOnThePool("acme")).isEqualTo("acme");
      assertThat(tenantOnThePool("globex")).isEqualTo("globex");
      assertThat(pool.submit(Legacy::getTenant).get()).isNull();
      assertThat(Legacy.getTenant()).isNull();
    }
  }

  @Test
  void aStageGetsItsOwnTenantAndItsCompleterGetsItsOwnBack() {
    CompletableFuture<String> shared = new CompletableFuture<>();
    try (Registration listener = Tenants.install()) {
      CompletableFuture<String> seen =
          new Scope()
              .call(
                  () -> {
                    Tenants.begin("acme");
                    return shared.thenApply(token -> Legacy.getTenant());
                  });
      new Scope()
          .run(
              () -> {
                Tenants.begin("globex");
                shared.complete("token");
                assertThat(Legacy.getTenant()).isEqualTo("globex");
              });

      assertThat(seen).isCompletedWithValue("acme");
    }
  }

  static final TaskLocal<String> USER = new TaskLocal<>();

  String handle(String user) throws Exception {
    try (Operation request = Operation.start("handle")) {
      return request.scope().call(() -> greet(user));
    }
  }

  String greet(String user) throws Exception {
    USER.set(user);
    return pool.submit(() -> "Hello, " + USER.get()).get();
  }

  @Test
  void aTaskLocalFollowsInsideAScopeAndNeedsNoCleaningUp() throws Exception {
    assertThat(handle("ada")).isEqualTo("Hello, ada");
    assertThat(USER.get()).isNull();
    assertThat(pool.submit(USER::get).get()).isNull();

    assertThat(greet("bob")).as("in the root").isEqualTo("Hello, null");
    USER.remove();
  }
}
