package dev.ambit.conformance.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.TaskLocal;
import dev.ambit.testing.Gc;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ThreadLocalUsage")
class ThreadLocalCases extends Workplace {
  static final class Tenants {
    private static final ThreadLocal<String> CURRENT = new ThreadLocal<>();

    static {
      TaskLocal.adopt(CURRENT);
    }

    private Tenants() {}
  }

  private static String handle(String tenant, ExecutorService pool) throws Exception {
    try (Operation request = Operation.start("handle")) {
      return request.call(
          () -> {
            Tenants.CURRENT.set(tenant);
            return pool.submit(() -> "Hello, " + Tenants.CURRENT.get()).get();
          });
    }
  }

  @Test
  void theGuidesExample() throws Exception {
    assertThat(handle("acme", pool)).isEqualTo("Hello, acme");
    assertThat(onPool(Tenants.CURRENT::get)).isNull();
    assertThat(Tenants.CURRENT.get()).isNull();
  }

  @Test
  void aRuleAdoptsAnyKindOfFieldAndNoOther() throws Exception {
    Legacy legacy = new Legacy();
    try (Scope.Entry request = request()) {
      List<ThreadLocal<String>> all =
          List.of(Legacy.TENANT, Legacy.lazy(), legacy.user, Legacy.UNNAMED);
      all.forEach(variable -> variable.set("acme"));

      assertThat(onPool(() -> all.stream().map(ThreadLocal::get).toList()))
          .containsExactly("acme", "acme", "acme", null);
    }
  }

  @Test
  void inTheRootItStaysOnItsThreadAndStartsThatThreadsScopes() throws Exception {
    ThreadLocal<String> tenant = new ThreadLocal<>();
    tenant.set("earlier");
    TaskLocal<String> view = TaskLocal.adopt(tenant);
    TaskLocal.adopt(tenant);

    assertThat(List.of(tenant.get(), view.get(), new Scope().call(tenant::get)))
        .containsOnly("earlier");
    assertThat(onPool(tenant::get)).isNull();
    assertThat(onNewThread(() -> new Scope().call(tenant::get))).isNull();
    view.remove();
    assertThat(new Scope().call(tenant::get)).isNull();
  }

  @Test
  void aValueThatAnotherThreadSetEarlierReachesNoScope() throws Exception {
    ThreadLocal<String> tenant = new ThreadLocal<>();
    pool.submit(() -> tenant.set("acme")).get();
    TaskLocal.adopt(tenant);

    assertThat(onPool(() -> new Scope().call(tenant::get))).isNull();
    assertThat(onPool(tenant::get)).isEqualTo("acme");
  }

  @Test
  void anInitialValueIsMadeOnceForATaskAndItsHandOffs() throws Exception {
    ThreadLocal<List<String>> roles = ThreadLocal.withInitial(ArrayList::new);
    TaskLocal.adopt(roles);
    List<String> roots = roles.get();
    try (Scope.Entry request = request()) {
      roles.get().add("admin");
      assertThat(onPool(roles::get)).isSameAs(roles.get()).containsExactly("admin");
      roles.set(null);
      assertThat(onPool(roles::get)).isNull();
      roles.remove();
      assertThat(roles.get()).isEmpty();
    }
    assertThat(roles.get()).isSameAs(roots).isEmpty();
  }

  @Test
  void childValueIsForNewThreadsAndAPoolsThreadInheritsNothing() throws Exception {
    ThreadLocal<String> path =
        new InheritableThreadLocal<>() {
          @Override
          protected String childValue(String parent) {
            return parent + "/child";
          }
        };
    TaskLocal.adopt(path);
    try (Scope.Entry request = request()) {
      path.set("acme");
      assertThat(onNewThread(path::get)).isEqualTo("acme/child");
      assertThat(List.of(onPool(path::get), path.get())).containsOnly("acme");
    }
    assertThat(onPool(path::get)).isNull();

    path.set("root");
    assertThat(onNewThread(() -> new Scope().call(path::get))).isEqualTo("root/child");
    path.remove();
  }

  @Test
  void aSubclasssOwnMethodsApplyOnce() throws Exception {
    ThreadLocal<String> loud =
        new ThreadLocal<>() {
          @Override
          public String get() {
            return super.get() + "!";
          }
        };
    TaskLocal.adopt(loud);
    loud.set("acme");

    assertThat(new Scope().call(() -> onPool(loud::get))).isEqualTo("acme!");
  }

  @Test
  void thousandsAreToldApartAndNoneIsKept() throws Exception {
    List<ThreadLocal<Integer>> all = new ArrayList<>();
    try (Scope.Entry request = request()) {
      for (int i = 0; i < 10_000; i++) {
        all.add(new ThreadLocal<>());
        if (i % 3 == 0) {
          TaskLocal.adopt(all.get(i));
        }
        all.get(i).set(i);
      }
      assertThat(onPool(() -> all.stream().map(ThreadLocal::get).toList()))
          .isEqualTo(IntStream.range(0, 10_000).mapToObj(i -> i % 3 == 0 ? i : null).toList());
    }
    all.get(0).set(0);
    WeakReference<Object> first = new WeakReference<>(all.get(0));
    all.clear();
    Gc.awaitCollected(first);
  }
}
