package dev.ambit.conformance.ambient;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.ambit.Ambient;
import dev.ambit.Scope;
import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class AmbientTest {
  private static Stream<Jvm> jvms() {
    return Jdk.installed().stream()
        .map(jdk -> Jvm.on(jdk).withAgent().options("-Duser.language=en", "-Duser.country=US"));
  }

  @TestFactory
  Stream<DynamicNode> underTheAgent() {
    return jvms()
        .map(
            jvm ->
                ForkedTests.runQuietly(
                    jvm,
                    LocaleCases.class,
                    ZoneCases.class,
                    StreamCases.class,
                    CaptureCases.class,
                    PropertyCases.class,
                    ManualCases.class));
  }

  @TestFactory
  Stream<DynamicNode> inAFreshJvm() {
    return jvms()
        .flatMap(
            jvm ->
                Stream.of(
                        FirstUse.AfterTheRoot.class,
                        FirstUse.BeforeTheRoot.class,
                        Initialisers.class)
                    .map(
                        program ->
                            dynamicTest(
                                program.getSimpleName() + " on " + jvm,
                                () -> jvm.run(program).requireQuietSuccess())));
  }

  @Test
  void withoutTheAgentTheErrorNamesTheFlag() {
    assertThatIllegalStateException()
        .isThrownBy(() -> new Scope().run(Ambient::isolate))
        .withMessageContaining("-javaagent:");
    assertThatIllegalStateException()
        .isThrownBy(() -> Ambient.captureOutput(() -> {}))
        .withMessageContaining("-javaagent:");
  }
}
