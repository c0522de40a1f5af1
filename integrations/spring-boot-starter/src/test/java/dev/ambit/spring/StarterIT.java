package dev.ambit.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The starter's corners, without a server. The sample application's tests have the real ones. */
class StarterIT {
  private final ApplicationContextRunner application =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(AmbitAutoConfiguration.class));

  @TestFactory
  DynamicNode underTheAgent() {
    return ForkedTests.run(
        Jvm.on(Jdk.current()).withAgent(),
        BeanCases.class,
        GuideCases.class,
        HolderCases.class,
        JobCases.class,
        ReactiveErrorCases.class,
        SecurityCases.class,
        SharedWorkCases.class);
  }

  @Test
  void withoutTheAgentItStartsOnlyIfTurnedOff() {
    application.run(
        context -> assertThat(context).getFailure().isInstanceOf(MissingAgentException.class));
    application
        .withPropertyValues("ambit.enabled=FALSE")
        .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(OperationMeters.class));
  }
}
