package dev.ambit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class WithoutAgentTest extends CoreFixture {
  @Test
  void nothingIsInheritedSoNothingLeaks() throws Exception {
    ExecutorService pool = owned(Executors.newSingleThreadExecutor());
    Thread thread = a.call(() -> new Thread(this::noteScope));

    a.run(thread::start);
    thread.join();
    a.call(() -> pool.submit(this::noteScope).get());
    b.call(() -> pool.submit(this::noteScope).get());

    assertThat(Scope.isAgentActive()).isFalse();
    assertThat(Scope.of(thread)).isSameAs(ROOT);
    assertThat(events).containsExactly(ROOT, ROOT, ROOT);
  }

  @TestFactory
  DynamicNode lingering() {
    Jvm jvm = Jvm.on(Jdk.current()).options("-Dambit.lingerWarningSeconds=1");
    return ForkedTests.runQuietly(jvm, LingeringCases.class);
  }
}
