package dev.ambit.conformance.readme;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import org.junit.jupiter.api.Test;

class ReadmeTest {
  @Test
  void theTenantVanishesUntilItIsAdopted() {
    Jvm jvm = Jvm.on(Jdk.current());
    assertThat(jvm.run(Tenants.class, "before").requireQuietSuccess().out().lines())
        .containsExactly("Billing null");
    assertThat(jvm.withAgent().run(Tenants.class, "after").requireQuietSuccess().out().lines())
        .containsExactly("Billing acme");
  }

  @Test
  void eachUserIsGreetedOnlyUnderTheAgent() {
    Jvm jvm = Jvm.on(Jdk.current());
    assertThat(jvm.withAgent().run(Greetings.class).requireQuietSuccess().out().lines())
        .containsExactlyInAnyOrder("Hello, Ada", "Hello, Bo");
    assertThat(jvm.run(Greetings.class).requireQuietSuccess().out().lines())
        .containsExactly("Hello, null", "Hello, null");
  }
}
