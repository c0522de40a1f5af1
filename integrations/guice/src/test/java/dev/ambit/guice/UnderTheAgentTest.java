package dev.ambit.guice;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

class UnderTheAgentTest {
  @TestFactory
  DynamicNode onTheOldestJdk() {
    return ForkedTests.run(
        Jvm.on(Jdk.installed().get(0)).withAgent(),
        OperationScopeTest.class,
        LazySingletonTest.class);
  }
}
