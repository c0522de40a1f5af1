package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ambit.coroutines.Fiber;
import dev.ambit.coroutines.Generator;
import dev.ambit.coroutines.Loop;
import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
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
                    RefusalCases.class,
                    UnusualBodyCases.class));
  }

  static final class OnAnOldJvm {
    public static void main(String[] arguments) {
      for (ThrowingCallable use :
          List.<ThrowingCallable>of(
              () -> new Fiber<>(() -> 1), () -> new Loop(new ScheduledThreadPoolExecutor(1)))) {
        assertThatThrownBy(use)
            .isInstanceOf(UnsupportedOperationException.class)
            .hasMessageContainingAll("Java 21", "this is Java 17");
      }
    }
  }

  @Test
  void onJava17FibersAndLoopsSayWhatTheyNeed() {
    Jdk oldest = Jdk.installed().get(0);
    assumeTrue(oldest.version() == 17);
    Jvm.on(oldest).withAgent().run(OnAnOldJvm.class).requireQuietSuccess();
  }

  @Test
  void withoutTheAgentTheErrorNamesTheFix() {
    assertThatIllegalStateException()
        .isThrownBy(() -> Generator.of(out -> out.emit(1)))
        .withMessageContaining("-javaagent");
  }
}
