package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.ambit.coroutines.Generator;
import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class GeneratorTest {
  @TestFactory
  Stream<DynamicNode> underTheAgent() {
    return Jdk.installed().stream()
        .map(
            jdk ->
                ForkedTests.runQuietly(
                    Jvm.on(jdk).withAgent(),
                    GeneratorCases.class,
                    GeneratorScopeCases.class,
                    RefusalCases.class));
  }

  @Test
  void withoutTheAgentTheErrorNamesTheFix() {
    assertThatIllegalStateException()
        .isThrownBy(() -> Generator.of(out -> out.emit(1)))
        .withMessageContaining("-javaagent");
  }
}
