package dev.ambit.web;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Repeats the other tests, which run without the agent, in JVMs that have it. */
class UnderTheAgentTest {
  /** Side by side, because both spend much of their time waiting for the containers' timeouts. */
  @TestFactory
  List<DynamicNode> onEachContainer() {
    CompletableFuture<DynamicNode> second =
        CompletableFuture.supplyAsync(UnderTheAgentTest::onTomcat10AndTheOldestJdk);
    return List.of(onJettyTomcat11AndUndertow(), second.join());
  }

  private static DynamicNode onJettyTomcat11AndUndertow() {
    return ForkedTests.run(
        jvmOn(Jdk.current()),
        ScopeFilterTest.class,
        AbandonedRequestCases.class,
        ServletInputTest.class,
        LazyServletTest.class,
        JspCases.class,
        DifferentialCases.class,
        RequestInputTest.class,
        RequestOperationTest.class,
        NettyGuideTest.class);
  }

  private static DynamicNode onTomcat10AndTheOldestJdk() {
    List<Path> classPath = new ArrayList<>(Jvm.currentClassPath());
    classPath.removeIf(entry -> entry.toString().matches(".*(tomcat-embed|jakarta.servlet).*"));
    classPath.add(Path.of("target/legs/tomcat-10.jar"));
    return ForkedTests.run(
        jvmOn(Jdk.installed().get(0))
            .classPath(classPath)
            .options("-Dcontainers=tomcat", "-Dtomcat.expected=10.1"),
        ScopeFilterTest.class,
        AbandonedRequestCases.class,
        ServletInputTest.class,
        LazyServletTest.class,
        DifferentialCases.class);
  }

  /** Passes on the size and seed of the differential test, and allows it the time. */
  private static Jvm jvmOn(Jdk jdk) {
    return Jvm.on(jdk)
        .withAgent()
        .options("-Dambit.web.requests=" + DifferentialCases.REQUESTS)
        .options("-Dambit.web.seed=" + DifferentialCases.SEED)
        .timeout(Duration.ofMinutes(5).plusMillis(50L * DifferentialCases.REQUESTS));
  }
}
