package dev.ambit.conformance.agent;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import dev.ambit.testing.PreloadingAgent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

class UnderAgentTest {
  /** The core's tests of behaviour that the agent must not change. */
  private static final List<String> CORE =
      List.of(
          "Scope",
          "Bind",
          "Shapes",
          "ScopeLocal",
          "TaskLocal",
          "OnChange",
          "Operation",
          "NestedOperations",
          "LongOperation",
          "Propagating",
          "Deadline",
          "Attribution");

  @TestFactory
  Stream<DynamicNode> rules() throws ClassNotFoundException {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : CORE) {
      classes.add(Class.forName("dev.ambit." + name + "Test"));
    }
    classes.addAll(
        List.of(
            ThreadCases.class,
            SharedWorkerCases.class,
            HoldCases.class,
            AbortCases.class,
            QueueCases.class,
            LoadCases.class));
    return Jdk.installed().stream()
        .map(
            jdk -> {
              // One carrier, so that a virtual thread that pins it stops all the others.
              Jvm jvm =
                  Jvm.on(jdk).withAgent().options("-Djdk.virtualThreadScheduler.parallelism=1");
              Stream<Class<?>> virtual =
                  jdk.version() >= 21 ? Stream.of(VirtualThreadCases.class) : Stream.empty();
              return ForkedTests.runQuietly(
                  jvm, Stream.concat(classes.stream(), virtual).toArray(Class<?>[]::new));
            });
  }

  @TestFactory
  DynamicNode poolsWhereTheAgentCannotAddFields() {
    Jvm jvm = Jvm.on(Jdk.current()).options(PreloadingAgent.option()).withAgent();
    return ForkedTests.runQuietly(
        jvm, QueueCases.class, HoldCases.class, AbortCases.class, LoadCases.class);
  }

  @TestFactory
  DynamicNode lingering() {
    Jvm jvm = Jvm.on(Jdk.current()).withAgent().options("-Dambit.lingerWarningSeconds=1");
    return ForkedTests.runQuietly(jvm, WorkerLoopCases.class);
  }
}
