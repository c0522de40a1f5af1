package dev.ambit.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.Arrays;
import java.util.List;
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
        AbandonedRequestCases.class,
        BeanCases.class,
        ContainerCases.class,
        HolderCases.class,
        JobCases.class,
        ReactiveErrorCases.class,
        SecurityCases.class,
        SessionCases.class,
        SharedWorkCases.class,
        MockUserCases.class,
        // These go last, because what they adopt stays.
        GuideCases.class,
        DeclaredStateCases.class);
  }

  @Test
  void onlyABootBefore32IsTooOld() {
    for (String old : List.of("1.5.22.RELEASE", "2.7.18", "3.0.13", "3.1.12")) {
      assertThatIllegalStateException()
          .isThrownBy(() -> VersionCheck.requireRecent(old))
          .withMessageContainingAll("3.2 or later", old);
    }
    assertThatNoException()
        .isThrownBy(
            () ->
                Arrays.asList("3.2.0", "3.10.1", "4.0.0-M1", "10.0.0", null)
                    .forEach(VersionCheck::requireRecent));
  }

  @Test
  void withoutTheAgentItStartsOnlyIfTurnedOff() {
    application.run(context -> assertThat(context).getFailure().isInstanceOf(StartFailure.class));
    application
        .withPropertyValues("ambit.enabled=FALSE")
        .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(OperationMeters.class));
  }
}
