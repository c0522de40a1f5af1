package com.example.sample;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.sample.Sample.Build;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * The packaged sample on each server. With {@link AcrossMachinesIT}, each version of Boot meets
 * each server, and each servlet container runs with and without virtual threads.
 */
class ServersIT {
  private static final Build PLAIN = new Build("4.2.0", "tomcat", 25, false);

  private static Stream<DynamicTest> check(Build build) throws IOException {
    Sample sample = Sample.start(build, build.jvm().withAgent());
    return Checks.of(sample).stream().onClose(sample::close);
  }

  @TestFactory
  Stream<DynamicTest> boot4OnJettyWithVirtualThreads() throws IOException {
    return check(new Build("4.2.0", "jetty", 25, true));
  }

  @TestFactory
  Stream<DynamicTest> boot3OnTomcatWithVirtualThreads() throws IOException {
    return check(new Build("3.5.16", "tomcat", 21, true));
  }

  @TestFactory
  Stream<DynamicTest> boot4OnWebFlux() throws IOException {
    return check(new Build("4.2.0", "webflux", 21, false));
  }

  @TestFactory
  Stream<DynamicTest> boot3OnWebFlux() throws IOException {
    return check(new Build("3.5.16", "webflux", 17, false));
  }

  @Test
  void withoutAmbitTheSameWorkLosesItsRequestOrGetsAnothers() throws Exception {
    try (Sample sample = Sample.start(PLAIN, PLAIN.jvm(), "--ambit.enabled=false")) {
      Crowd.visit(sample);
      Sample.post(sample.requestAs("operator", "/gate").header("X-Visit", "the opener"));

      Crowd.Tally tally = Crowd.tally(sample.readings("crowd", Crowd.VISITS * Crowd.HAND_OFFS));

      for (String probe : List.of("bean", "mdc", "user", "header", "trace")) {
        assertThat(tally.lost()).contains(Map.entry("pool: " + probe, Crowd.VISITS));
      }
      assertThat(tally.wrong())
          .containsKey("pool: locale")
          .containsEntry("shared future: user", Crowd.VISITS);
    }
  }

  @Test
  void withoutTheAgentItDoesNotStartAndSaysWhatToDo() {
    Jvm.Result result = PLAIN.jvm().launch("-jar", PLAIN.jar().toString(), "--server.port=0");

    assertThat(result.exit()).isOne();
    assertThat(result.out())
        .contains("APPLICATION FAILED TO START", "spring-boot.run.agents", "tasks.bootRun")
        .containsPattern("java -javaagent:ambit-agent-\\d\\S+\\.jar -jar app\\.jar")
        .doesNotContain("started on port");
  }
}
