package dev.ambit.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import io.micrometer.context.ContextRegistry;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Thread locals that an application names in a property, or registers with Micrometer. */
class DeclaredStateCases {
  private static final String OWNER = "dev.ambit.spring.DeclaredStateCases";
  private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
  private static final ThreadLocal<String> REGION = new ThreadLocal<>();
  private static final ThreadLocal<String> EARLY = new ThreadLocal<>();
  private static final ThreadLocal<String> LATE = new ThreadLocal<>();

  private final ApplicationContextRunner application =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(AmbitAutoConfiguration.class));

  private static boolean follows(ThreadLocal<String> variable) {
    try {
      return follows(variable::get, variable::set);
    } finally {
      variable.remove();
    }
  }

  private static boolean follows(Supplier<String> get, Consumer<String> set) {
    try (Scope.Entry request = new Scope().enter()) {
      set.accept("acme");
      String seen = CompletableFuture.supplyAsync(get).join();
      Scope.getRootScope().run(() -> {});
      assertThat(get.get()).isEqualTo("acme");
      return "acme".equals(seen);
    }
  }

  @Test
  void thePropertyNamesFields() {
    assertThat(follows(TENANT)).as("without it").isFalse();

    application
        .withPropertyValues("ambit.carry=" + OWNER + "#TENANT , ," + OWNER + " # REGION")
        .run(context -> assertThat(follows(TENANT) && follows(REGION)).isTrue());
  }

  @ParameterizedTest
  @CsvSource({
    OWNER + ".TENANT, class#field",
    "com.example.Absent#TENANT, not there",
    OWNER + "#application, no static field",
    OWNER + "#OWNER, holds no ThreadLocal"
  })
  void aBadEntryStopsTheApplication(String entry, String fault) {
    application
        .withPropertyValues("ambit.carry=" + entry)
        .run(context -> assertThat(context).getFailure().hasMessageContainingAll(entry, fault));
  }

  @Test
  void accessorsFollowForAsLongAsTheyAreRegistered() {
    ContextRegistry registry = ContextRegistry.getInstance();
    registry.registerThreadLocalAccessor("early", EARLY);
    application.run(
        context -> {
          assertThat(follows(EARLY)).isTrue();
          assertThat(follows(LATE)).isFalse();
          registry.registerThreadLocalAccessor("late", LATE::get, LATE::set, LATE::remove);
          assertThat(follows(LATE)).isTrue();
          registry.removeThreadLocalAccessor("late");
          assertThat(follows(LATE)).isFalse();
        });
    registry.removeThreadLocalAccessor("early");
  }

  @Test
  void anAccessorForWhatFollowsAlreadyDoesNoHarm() {
    Supplier<String> get = () -> MDC.get("tag");
    Consumer<String> set = tag -> MDC.put("tag", tag);
    ContextRegistry registry = ContextRegistry.getInstance();
    registry.registerThreadLocalAccessor("tag", get, set, () -> MDC.remove("tag"));

    application.run(context -> assertThat(follows(get, set)).isTrue());

    assertThat(get.get()).isNull();
    registry.removeThreadLocalAccessor("tag");
  }
}
