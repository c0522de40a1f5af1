package dev.ambit.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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

  /** Stands for a library whose storage cannot be reached. */
  static final class Legacy {
    private static final Map<Thread, String> TENANTS = new ConcurrentHashMap<>();

    private Legacy() {}

    static String getTenant() {
      return TENANTS.get(Thread.currentThread());
    }

    static void setTenant(String tenant) {
      TENANTS.put(Thread.currentThread(), tenant);
    }

    static void clearTenant() {
      TENANTS.remove(Thread.currentThread());
    }
  }

  private String tenantOnThePool(String tenant) throws Exception {
    try (Scope.Entry request = new Scope().enter()) {
      Legacy.setTenant(tenant);
      return pool.submit(Legacy::getTenant).get();
    }
  }

  @Test
  void accessorsMakeALibrarysStateFollow() throws Exception {
    assertThat(tenantOnThePool("acme")).as("before").isNull();
    Legacy.clearTenant();

    TaskLocal.adopt(Legacy::getTenant, Legacy::setTenant, Legacy::clearTenant);

    assertThat(tenantOnThePool("acme")).isEqualTo("acme");
    assertThat(tenantOnThePool("globex")).isEqualTo("globex");
    assertThat(pool.submit(Legacy::getTenant).get()).isNull();
    assertThat(Legacy.getTenant()).isNull();
  }

  static final ScopeLocal<String> USER = ScopeLocal.strict();

  String handle(String user) throws Exception {
    try (Operation request = Operation.start("handle")) {
      return request.call(() -> greet(user));
    }
  }

  String greet(String user) throws Exception {
    USER.set(user);
    return pool.submit(() -> "Hello, " + USER.get()).get();
  }

  @Test
  void aStrictVariableFollowsInsideAScopeAndFailsOutside() throws Exception {
    assertThat(handle("ada")).isEqualTo("Hello, ada");
    assertThatIllegalStateException().isThrownBy(() -> greet("bob"));
  }
}
