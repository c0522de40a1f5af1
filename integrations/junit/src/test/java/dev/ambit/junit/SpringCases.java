package dev.ambit.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** Spring's cached test context. */
class SpringCases {
  record Fixture(Scope scope, Locale locale) {}

  /** An initialiser, and not a bean, so that only the rule for test contexts can help it. */
  static final class Setup implements ApplicationContextInitializer<GenericApplicationContext> {
    static final List<Fixture> BUILT = new CopyOnWriteArrayList<>();

    @Override
    public void initialize(GenericApplicationContext context) {
      Fixture fixture = new Fixture(Scope.getCurrent(), Locale.getDefault());
      BUILT.add(fixture);
      System.setProperty("fixture.ready", "yes");
      context.registerBean(Fixture.class, () -> fixture);
    }
  }

  @SpringJUnitConfig(initializers = Setup.class)
  static class Shared {}

  /** First asks for the context from inside a test. */
  @Scoped
  static class First {
    @Test
    void buildsIt() throws Exception {
      Locale.setDefault(Locale.KOREA);
      new TestContextManager(Shared.class).prepareTestInstance(new Shared());
      assertThat(System.getProperty("fixture.ready")).isEqualTo("yes");
      assertThat(Locale.getDefault()).isEqualTo(Locale.KOREA);
    }
  }

  @Scoped
  static class Second extends Shared {
    @BeforeAll
    static void japanese() {
      Locale.setDefault(Locale.JAPAN);
    }

    @Test
    void reusesIt(@Autowired Fixture fixture) {
      assertThat(fixture).isSameAs(Setup.BUILT.get(0));
      assertThat(Locale.getDefault()).isEqualTo(Locale.JAPAN);
    }
  }

  @Test
  void isBuiltInTheRootAndShared() {
    Launch.of(Map.of(), First.class).requirePassed(1);
    Launch.of(Map.of(), Second.class).requirePassed(1);
    assertThat(Setup.BUILT).containsExactly(new Fixture(Scope.getRootScope(), Locale.getDefault()));
  }
}
