package dev.ambit.conformance.adoption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.ambit.Scope;
import dev.ambit.TaskLocal;
import dev.ambit.testing.Gc;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** What holds with and without the agent. */
@SuppressWarnings("ThreadLocalUsage")
class AccessorCases extends Workplace {
  /** State that no thread local holds. */
  static final class Desk<T> {
    private final Map<Thread, T> values = new ConcurrentHashMap<>();

    @Nullable T get() {
      return values.get(Thread.currentThread());
    }

    void set(T value) {
      values.put(Thread.currentThread(), value);
    }

    void clear() {
      values.remove(Thread.currentThread());
    }

    Desk<T> adopted() {
      TaskLocal.adopt(this::get, this::set, this::clear);
      return this;
    }
  }

  /** The same random program, of writes, scopes and hand-offs, on all three kinds of variable. */
  @Test
  void bothFormsBehaveAsATaskLocalDoes() throws Exception {
    Desk<Integer> desk = new Desk<>();
    ThreadLocal<Integer> plain = new ThreadLocal<>();
    Program program = new Program(desk, plain);
    TaskLocal.adopt(plain);
    desk.adopted();

    for (int seed = 0; seed < 300; seed++) {
      program.play(new Random(seed), 4, true);
    }

    assertThat(program.readsOfAValue).isGreaterThan(5_000);
  }

  private final class Program {
    final TaskLocal<Integer> model = new TaskLocal<>();
    final Desk<Integer> desk;
    final ThreadLocal<Integer> plain;
    int readsOfAValue;

    Program(Desk<Integer> desk, ThreadLocal<Integer> plain) {
      this.desk = desk;
      this.plain = plain;
    }

    boolean play(Random random, int depth, boolean poolIsFree) throws Exception {
      Callable<Boolean> inner = () -> play(random, depth - 1, poolIsFree);
      List<Callable<?>> bound = new ArrayList<>();
      check();
      for (int step = 0; depth > 0 && step < 5; step++) {
        switch (random.nextInt(11)) {
          case 0, 1, 2 -> write(random.nextInt());
          case 3 -> write(null);
          case 4 -> new Scope().call(inner::call);
          case 5 -> Scope.getRootScope().call(inner::call);
          case 6 -> bound.add(Scope.getCurrent().bindCallable(inner));
          case 7 -> {
            for (Callable<?> task : bound) {
              task.call();
            }
          }
          case 8 -> {
            try (Scope.Entry again = Scope.getCurrent().enter()) {
              inner.call();
            }
          }
          default -> {
            if (poolIsFree) {
              onPool(() -> play(random, depth - 1, false));
            }
          }
        }
        check();
      }
      return true;
    }

    void write(@Nullable Integer value) {
      model.set(value);
      if (value == null) {
        desk.clear();
        plain.remove();
      } else {
        desk.set(value);
        plain.set(value);
      }
    }

    void check() {
      assertThat(Arrays.asList(desk.get(), plain.get())).containsOnly(model.get());
      readsOfAValue += model.get() == null ? 0 : 1;
    }
  }

  @Test
  void aTaskHasTheValueOfItsHandOffAndTheCallerKeepsItsOwn() throws Exception {
    Desk<String> tenant = new Desk<String>().adopted();
    Desk<String> control = new Desk<>();
    try (Scope.Entry request = request()) {
      tenant.set("acme");
      control.set("acme");
      Future<String> first = later(() -> tenant.get() + " " + control.get());
      tenant.set("globex");
      Future<String> second = later(tenant::get);
      gate.countDown();

      assertThat(List.of(first.get(), second.get(), tenant.get()))
          .containsExactly("acme null", "globex", "globex");
    }
    assertThat(tenant.get()).isNull();
    assertThat(onPool(tenant::get)).isNull();
  }

  @Test
  void threadsAndStagesHaveIt() throws Exception {
    Assumptions.assumeTrue(Scope.isAgentActive());
    Desk<String> tenant = new Desk<String>().adopted();
    CompletableFuture<String> shared = new CompletableFuture<>();
    CompletableFuture<String> seen;
    try (Scope.Entry request = request()) {
      tenant.set("acme");
      seen = shared.thenApply(ignored -> tenant.get());
      CompletableFuture<String> inSubclass = new CompletableFuture<>();
      new Thread() {
        @Override
        public void run() {
          inSubclass.complete(tenant.get());
        }
      }.start();
      assertThat(List.of(onNewThread(tenant::get), inSubclass.get())).containsOnly("acme");
    }
    try (Scope.Entry other = request()) {
      tenant.set("globex");
      shared.complete("");
      assertThat(tenant.get()).isEqualTo("globex");
    }
    assertThat(seen).isCompletedWithValue("acme");
  }

  private record Client(CompletableFuture<Boolean> whenClosed) {}

  /** The agent gives such a listener only a weak hold on its scope. */
  @Test
  void aListenerForAClientsEndHasIt() {
    Assumptions.assumeTrue(Scope.isAgentActive());
    Desk<String> tenant = new Desk<String>().adopted();
    Client client = new Client(new CompletableFuture<>());
    try (Scope.Entry request = request()) {
      tenant.set("acme");
      CompletableFuture<String> seen = client.whenClosed().thenApply(closed -> tenant.get());
      new Scope().run(() -> finish(client, tenant));
      assertThat(seen).isCompletedWithValue("acme");
    }
  }

  private static void finish(Client client, Desk<String> tenant) {
    tenant.set("globex");
    client.whenClosed().complete(true);
  }

  @Test
  void aRequestThatIsUnderWayKeepsItsValue() throws Exception {
    Desk<String> tenant = new Desk<>();
    try (Scope.Entry request = request()) {
      tenant.set("acme");
      tenant.adopted();

      assertThat(Scope.getRootScope().call(tenant::get)).isNull();
      assertThat(List.of(onPool(tenant::get), tenant.get())).containsOnly("acme");
    }
    assertThat(tenant.get()).isNull();
  }

  @Test
  void anObjectThatTheGetterMakesIsNotSharedByAThreadsScopes() {
    ThreadLocal<List<String>> roles = ThreadLocal.withInitial(ArrayList::new);
    TaskLocal.adopt(roles::get, roles::set, roles::remove);

    new Scope().run(() -> roles.get().add("admin"));

    assertThat(new Scope().call(roles::get)).isEmpty();
  }

  @Test
  void anIdleThreadKeepsNoValue() throws Exception {
    Desk<Object> desk = new Desk<>().adopted();
    WeakReference<Object> value =
        new Scope()
            .call(
                () -> {
                  desk.set(new Object());
                  return new WeakReference<>(onPool(desk::get));
                });

    Gc.awaitCollected(value);
  }

  @Test
  void aSetterThatThrowsLosesTheValueAndLeavesNoOther() throws Exception {
    Desk<String> desk = new Desk<>();
    AtomicBoolean broken = new AtomicBoolean();
    TaskLocal<String> view =
        TaskLocal.adopt(
            desk::get,
            value -> {
              if (broken.getAndSet(false)) {
                throw new IllegalStateException("broken");
              }
              desk.set(value);
            },
            desk::clear);
    List<String> warnings = new CopyOnWriteArrayList<>();
    Logger logger = Logger.getLogger("dev.ambit");
    logger.setFilter(warning -> !warnings.add(warning.getMessage()));
    Callable<String> acmes;
    try (Scope.Entry request = request()) {
      view.set("acme");
      acmes = Scope.getCurrent().bindCallable(view::get);
    }
    try (Scope.Entry request = request()) {
      view.set("globex");
      broken.set(true);
      assertThat(acmes.call()).isNull();
      assertThat(desk.get()).isEqualTo("globex");
    } finally {
      logger.setFilter(null);
    }
    assertThat(warnings).singleElement().asString().contains("TaskLocal.adopt");
  }

  @Test
  void accessorsThatDoNotWorkAreRefusedAtOnce() {
    Desk<String> desk = new Desk<>();
    Runnable clear =
        () -> {
          throw new IllegalStateException("cannot clear");
        };

    assertThatIllegalStateException()
        .isThrownBy(() -> TaskLocal.adopt(desk::get, desk::set, clear));
  }
}
