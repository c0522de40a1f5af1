package dev.ambit.conformance.adoption;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.ttl.TransmittableThreadLocal;
import com.alibaba.ttl.TtlCallable;
import dev.ambit.Scope;
import io.grpc.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;

/** State that a program has declared to another tool, and says nothing of to Ambit. */
@SuppressWarnings("ThreadLocalUsage")
class DeclaredCases extends Workplace {
  @Test
  void ttlsVariablesFollowWithoutItsAgent() throws Exception {
    ThreadLocal<String> tenant = new TransmittableThreadLocal<>();
    ThreadLocal<String> region = TransmittableThreadLocal.withInitial(() -> "none");
    ThreadLocal<String> registered = new ThreadLocal<>();
    TransmittableThreadLocal.Transmitter.registerThreadLocalWithShadowCopier(registered);
    Callable<String> read = () -> tenant.get() + " " + region.get() + " " + registered.get();
    for (String name : List.of("acme", "globex")) {
      try (Scope.Entry request = request()) {
        List.of(tenant, region, registered).forEach(variable -> variable.set(name));
        assertThat(onPool(read).split(" ", -1)).containsOnly(name);
      }
    }
    assertThat(onPool(read)).isEqualTo("null none null");
  }

  @Test
  void aVariableThatCopiesGivesEachTaskItsOwnAsOfTheHandOff() throws Exception {
    ThreadLocal<List<String>> tags =
        new TransmittableThreadLocal<>() {
          @Override
          public List<String> copy(List<String> parent) {
            return new ArrayList<>(parent);
          }
        };
    Callable<List<String>> addOne =
        () -> {
          tags.get().add("task");
          return tags.get();
        };
    try (Scope.Entry request = request()) {
      List<String> own = new ArrayList<>(List.of("a"));
      tags.set(own);
      Future<List<String>> first = later(addOne);
      tags.get().add("b");
      Future<List<String>> second = later(addOne);
      tags.get().clear();
      gate.countDown();

      assertThat(first.get()).containsExactly("a", "task");
      assertThat(second.get()).containsExactly("a", "b", "task");
      assertThat(tags.get()).isSameAs(own).isEmpty();
    }
  }

  @Test
  void ttlsWrappersMayStay() throws Exception {
    ThreadLocal<String> tenant = new TransmittableThreadLocal<>();
    assertThat(onPool(tenant::get)).isNull();
    try (Scope.Entry request = request()) {
      tenant.set("acme");
      Callable<String> wrappedByAThreadThatNeverReadIt = onPool(() -> TtlCallable.get(tenant::get));

      assertThat(wrappedByAThreadThatNeverReadIt.call()).isEqualTo("acme");
      assertThat(tenant.get()).isEqualTo("acme");
    }
    tenant.set("root");
    assertThat(onPool(TtlCallable.get(tenant::get))).isEqualTo("root");
    assertThat(onPool(tenant::get)).isNull();
    tenant.remove();
  }

  @Test
  void grpcsDeadlineReachesAPoolsTask() throws Exception {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    try (Context.CancellableContext call = Context.current().withDeadlineAfter(1, HOURS, timer)) {
      Callable<Object> deadline = () -> onPool(() -> Context.current().getDeadline());

      assertThat(call.call(() -> new Scope().call(deadline::call))).isSameAs(call.getDeadline());
      assertThat(new Scope().call(() -> call.call(deadline))).isSameAs(call.getDeadline());
      assertThat(new Scope().call(deadline::call)).isNull();
      assertThat(Context.current()).isSameAs(Context.ROOT);
    } finally {
      timer.shutdownNow();
    }
  }
}
