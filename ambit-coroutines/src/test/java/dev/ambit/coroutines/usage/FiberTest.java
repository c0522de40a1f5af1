package dev.ambit.coroutines.usage;

import dev.ambit.coroutines.examples.ExampleCases;
import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Runs the same cases on both switches: the agent's, and the one that needs only public API. */
class FiberTest {
  private static final List<Class<?>> ON_BOTH =
      List.of(
          FiberCases.class,
          FiberScopeCases.class,
          SwitchCases.class,
          LoopCases.OnTheJdk.class,
          LoopCases.OnNetty.class);

  /** Only the switch's own code goes on to C2, early, which keeps the run short. */
  private static Jvm hot(Jdk jdk) {
    return Jvm.on(jdk)
        .options(
            "-XX:TieredStopAtLevel=4",
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=CompileThresholdScaling,*SwitchCases::*,0.05",
            "-XX:CompileCommand=BackgroundCompilation,*SwitchCases::*,false",
            "-Dio.netty.noUnsafe=true");
  }

  @TestFactory
  Stream<DynamicNode> inline() {
    List<Class<?>> cases = new ArrayList<>(ON_BOTH);
    cases.add(AgentFiberCases.class);
    cases.add(ExampleCases.class);
    return Jdk.atLeast(21).stream()
        .map(jdk -> hot(jdk).withAgent().options("-Dexpect.inline=true"))
        .map(jvm -> ForkedTests.runQuietly(jvm, cases.toArray(Class<?>[]::new)));
  }

  @TestFactory
  Stream<DynamicNode> parking() {
    return Jdk.atLeast(21).stream()
        .map(jdk -> ForkedTests.runQuietly(hot(jdk), ON_BOTH.toArray(Class<?>[]::new)));
  }

  /** Here virtual threads have no continuations, so the self-check fails. */
  @TestFactory
  Stream<DynamicNode> theAgentFallsBackOnAJvmThatDiffers() {
    return Jdk.atLeast(25).stream()
        .map(jdk -> Jvm.on(jdk).options("-XX:+UnlockExperimentalVMOptions", "-XX:-VMContinuations"))
        .map(jvm -> ForkedTests.runQuietly(jvm.withAgent(), FiberCases.class));
  }
}
