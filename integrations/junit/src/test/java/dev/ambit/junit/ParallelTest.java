package dev.ambit.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The extension in forked JVMs. */
class ParallelTest {
  static List<Jdk> jdks() {
    return Jdk.installed();
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void twoHundredTestsPassAtOnceWithNoLock(Jdk jdk) {
    Jvm.Result result = Jvm.on(jdk).withAgent().run(TwoHundred.class, "worker_thread_pool", "true");
    assertThat(result.requireQuietSuccess().out()).isEqualTo("200 passed");
  }

  @Test
  void theyFailWithoutAmbit() {
    assertThat(Jvm.on(Jdk.current()).run(TwoHundred.class, "worker_thread_pool", "false").out())
        .matches("[01] passed; .*expected: <en_\\d+> but was: <en_\\d+>");
  }

  @Test
  void withoutTheAgentTheErrorNamesTheFlag() {
    assertThat(Jvm.on(Jdk.current()).run(TwoHundred.class, "worker_thread_pool", "true").out())
        .startsWith("0 passed")
        .contains("-javaagent:");
  }

  @TestFactory
  Stream<DynamicNode> theExtension() {
    return jdks().stream()
        .map(
            jdk ->
                ForkedTests.run(
                    Jvm.on(jdk).withAgent(),
                    ExtensionCases.class,
                    FactoryCases.class,
                    SpringCases.class));
  }
}
