package dev.ambit.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class FaultsTest {
  @TestFactory
  Stream<DynamicNode> exhaustion() {
    return Jdk.installed().stream()
        .map(
            jdk ->
                ForkedTests.run(
                    Jvm.on(jdk).withAgent().options("-Xmx48m", "-Xss256k"), Exhaustion.class));
  }

  @Test
  void aShortSoakLeavesNothingOpen() {
    Jvm.Result result = Jvm.on(Jdk.current()).withAgent().options("-Xmx256m").run(Soak.class, "3");
    assertThat(result.requireSuccess().out()).contains("0 wrong, 0 open, all ended: true");
  }
}
