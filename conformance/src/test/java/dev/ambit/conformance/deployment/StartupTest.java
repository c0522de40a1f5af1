package dev.ambit.conformance.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Ambient;
import dev.ambit.Scope;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the start short by counting what it does, since timings would vary. */
class StartupTest extends Deployment {
  private static final String STEP = "NEXT STEP";

  /** The JVM loads this for itself, and hardly any program initialises it. */
  private static final String LEFT_UNDONE = "redefined name=java.lang.LiveStackFrameInfo";

  static final class Steps {
    public static void main(String[] arguments) {
      System.out.println(STEP);
      try (Scope.Entry entry = new Scope().enter()) {
        System.out.println(STEP);
        Ambient.isolate();
      }
    }
  }

  /** Returns the JVM's log of the start, of the first scope, and of the first isolation. */
  private static List<String> logOf(Jvm jvm) {
    String log = "-Xlog:class+load,redefine+class+load,redefine+class+timer";
    return List.of(
        jvm.withAgent().options(log).run(Steps.class).requireSuccess().out().split(STEP));
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void theStartAndTheFirstScopeEachPauseTheJvmOnceAndAvoidWhatIsSlowWhenCold(Jdk jdk) {
    List<String> log = logOf(Jvm.on(jdk));

    assertThat(log.subList(0, 2))
        .allSatisfy(
            step -> {
              assertThat(step).containsOnlyOnce("vm_op: all=");
              assertThat(step.lines())
                  .noneMatch(line -> line.contains("agent.asm.ClassWriter"))
                  .noneMatch(line -> line.matches(".*dev\\.ambit\\.agent\\.\\S*\\$\\$Lambda.*"))
                  .noneMatch(line -> line.contains(LEFT_UNDONE));
            });
    assertThat(log.get(2)).contains(LEFT_UNDONE);
  }

  @ParameterizedTest
  @MethodSource("jdks")
  void afterAnotherAgentTheFirstScopeGuardsEveryInitialiser(Jdk jdk) {
    String other = "-javaagent:" + Archives.tool("org.jacoco.agent") + "=output=none,includes=none";

    assertThat(logOf(Jvm.on(jdk).options(other)).get(1)).contains(LEFT_UNDONE);
  }
}
