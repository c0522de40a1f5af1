package dev.ambit.guice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Guice;
import com.google.inject.Inject;
import com.google.inject.Injector;
import com.google.inject.Provider;
import com.google.inject.Singleton;
import dev.ambit.Operation;
import dev.ambit.Scope;
import org.junit.jupiter.api.Test;

/** Runs with and without the agent. */
class LazySingletonTest {
  @OperationScoped
  static final class User {
    final Scope madeIn = Scope.getCurrent();
  }

  static final class Service {
    final Scope madeIn = Scope.getCurrent();
    @Inject Provider<User> user;
  }

  @Singleton
  static final class Captor {
    @Inject User user;
  }

  static final class CaptiveProvider implements Provider<String> {
    @Inject User user;

    @Override
    public String get() {
      return user.madeIn.toString();
    }
  }

  private final Injector injector =
      Guice.createInjector(
          new OperationScopeModule(),
          binder -> binder.bind(Object.class).to(Service.class).in(Singleton.class),
          binder ->
              binder.bind(String.class).toProvider(CaptiveProvider.class).in(Singleton.class));

  @Test
  void aSingletonIsMadeInTheRootAndServesEachOperation() {
    for (String name : new String[] {"first", "second"}) {
      try (Operation operation = Operation.start(name);
          Scope.Entry entry = operation.scope().enter()) {
        Service singleton = (Service) injector.getInstance(Object.class);

        assertThat(singleton.madeIn).isSameAs(Scope.getRootScope());
        assertThat(singleton.user.get().madeIn).isSameAs(operation.scope());
        assertThat(injector.getInstance(Service.class).madeIn).isSameAs(operation.scope());
      }
    }
  }

  @Test
  void aSingletonCannotKeepOneOperationsInstance() {
    try (Operation operation = Operation.start("first");
        Scope.Entry entry = operation.scope().enter()) {
      assertThatThrownBy(() -> injector.getInstance(Captor.class))
          .hasMessageContaining("inject a Provider");
      assertThatThrownBy(() -> injector.getInstance(String.class))
          .hasMessageContaining("inject a Provider");
      assertThat(Scope.getCurrent()).isSameAs(operation.scope());
    }
  }
}
