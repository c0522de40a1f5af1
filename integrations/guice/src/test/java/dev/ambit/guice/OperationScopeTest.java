package dev.ambit.guice;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.AbstractModule;
import com.google.inject.Guice;
import com.google.inject.Inject;
import com.google.inject.Injector;
import com.google.inject.OutOfScopeException;
import com.google.inject.Provides;
import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.testing.Gc;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class OperationScopeTest {
  static final class Events {
    final List<String> list = new CopyOnWriteArrayList<>();
  }

  @OperationScoped
  static final class Session implements AutoCloseable {
    private final Events events;

    @Inject
    Session(Events events) {
      this.events = events;
      events.list.add("open session");
    }

    @Override
    public void close() {
      events.list.add("close session");
    }
  }

  public interface Left {
    Right right();
  }

  public interface Right {
    Left left();
  }

  static final class LeftImpl implements Left {
    private final Right right;

    @Inject
    LeftImpl(Right right) {
      this.right = right;
    }

    @Override
    public Right right() {
      return right;
    }
  }

  static final class RightImpl implements Right {
    @Inject Left left;

    @Override
    public Left left() {
      return left;
    }
  }

  private final Events events = new Events();
  private final Injector injector =
      Guice.createInjector(
          new OperationScopeModule(),
          new AbstractModule() {
            @Override
            protected void configure() {
              install(new OperationScopeModule());
              bind(Events.class).toInstance(events);
              bind(Left.class).to(LeftImpl.class).in(OperationScoped.class);
              bind(Right.class).to(RightImpl.class).in(OperationScoped.class);
              bind(Object.class).to(Session.class).in(OperationScoped.class);
            }

            @Provides
            @OperationScoped
            AutoCloseable repository(Session session) {
              return () -> events.list.add("close repository, " + session().equals(session));
            }
          });

  private Session session() {
    return injector.getInstance(Session.class);
  }

  @Test
  void givesEachOperationOneInstanceThatItsInnerScopesShare() {
    try (Operation a = Operation.start("a");
        Operation b = Operation.start("b")) {
      Session inInnerScope = a.scope().call(() -> new Scope().call(this::session));

      assertThat(a.scope().call(this::session)).isSameAs(inInnerScope);
      assertThat(b.scope().call(this::session)).isNotSameAs(inInnerScope);
    }
  }

  @Test
  void closesOnceAfterTheLastHolderAndDependentsFirst() {
    CompletableFuture<Boolean> background = new CompletableFuture<>();
    try (Operation operation = Operation.start("job")) {
      operation.holdUntil(background);
      operation.scope().run(() -> injector.getInstance(Object.class));
      operation.scope().run(() -> injector.getInstance(AutoCloseable.class));
    }
    assertThat(events.list).containsExactly("open session");

    background.complete(true);
    assertThat(events.list)
        .containsExactly("open session", "close repository, true", "close session");
  }

  @Test
  void makesOneInstanceWhenThreadsRace() throws Exception {
    ExecutorService pool = Scope.propagating(Executors.newFixedThreadPool(4));
    CyclicBarrier gate = new CyclicBarrier(4);
    Callable<Session> ask =
        () -> {
          gate.await(30, SECONDS);
          return session();
        };
    for (int round = 0; round < 200; round++) {
      try (Operation operation = Operation.start("race")) {
        for (Future<Session> got :
            operation.scope().call(() -> pool.invokeAll(Collections.nCopies(4, ask)))) {
          assertThat(got.get()).isSameAs(operation.scope().call(this::session));
        }
      }
    }
    pool.shutdown();

    assertThat(events.list).filteredOn("open session"::equals).hasSize(200);
  }

  @Test
  void refusesOutsideAnOperationAndAfterItsEnd() {
    Operation used = Operation.start("used");
    used.scope().run(this::session);
    used.close();
    Operation unused = Operation.start("unused");
    unused.close();

    assertThatThrownBy(this::session)
        .hasCauseInstanceOf(OutOfScopeException.class)
        .hasMessageContaining("Operation.start");
    for (Operation ended : List.of(used, unused)) {
      assertThatThrownBy(() -> ended.scope().run(this::session))
          .hasCauseInstanceOf(OutOfScopeException.class)
          .hasMessageContainingAll(ended.name(), "holdUntil");
    }
    assertThat(events.list).containsExactly("open session", "close session");
  }

  @Test
  void allowsTheCircularDependenciesThatGuiceAllows() {
    try (Operation operation = Operation.start("job")) {
      Left left = operation.scope().call(() -> injector.getInstance(Left.class));

      assertThat(left).isInstanceOf(LeftImpl.class);
      assertThat(left.right().left().right()).isSameAs(left.right());
    }
  }

  @Test
  void keepsNoInstanceOfAFinishedOperation() {
    Gc.awaitCollected(new WeakReference<>(sessionOfAnOperation()));
  }

  private Session sessionOfAnOperation() {
    try (Operation operation = Operation.start("job")) {
      return operation.scope().call(this::session);
    }
  }
}
