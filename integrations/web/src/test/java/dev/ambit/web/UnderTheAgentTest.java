package dev.ambit.web;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Repeats the other tests, which run without the agent, in JVMs that have it. */
class UnderTheAgentTest {
  @TestFactory
  DynamicNode onJetty12AndTomcat11() {
    return ForkedTests.run(
        Jvm.on(Jdk.current()).withAgent(),
        ScopeFilterTest.class,
        ServletInputTest.class,
        RequestInputTest.class,
        NettyGuideTest.class);
  }

  @TestFactory
  DynamicNode onTomcat10AndTheOldestJdk() {
    List<Path> classPath = new ArrayList<>(Jvm.currentClassPath());
    classPath.removeIf(entry -> entry.toString().matches(".*(tomcat-embed|jakarta.servlet).*"));
    classPath.add(Path.of("target/legs/tomcat-10.jar"));
    return ForkedTests.run(
        Jvm.on(Jdk.installed().get(0))
            .withAgent()
            .classPath(classPath)
            .options("-Dcontainers=tomcat", "-Dtomcat.expected=10.1"),
        ScopeFilterTest.class,
        ServletInputTest.class);
  }
}
