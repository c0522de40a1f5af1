package dev.ambit.vertx;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Repeats the other tests, which run without the agent, in a JVM that has it. */
class UnderTheAgentTest {
  @TestFactory
  DynamicNode onTheOldestJdk() {
    return ForkedTests.run(Jvm.on(Jdk.installed().get(0)).withAgent(), ScopeHandlerTest.class);
  }
}
