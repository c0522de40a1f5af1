package dev.ambit.conformance.ambient;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

class AmbientTest {
  @TestFactory
  Stream<DynamicNode> underTheAgent() {
    return Jdk.installed().stream()
        .map(
            jdk ->
                ForkedTests.runQuietly(
                    Jvm.on(jdk).withAgent(), LocaleCases.class, ZoneCases.class));
  }
}
