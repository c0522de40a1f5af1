package dev.ambit.spring;

import java.util.Objects;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Tells how to add the agent, for each usual way of starting an application. */
final class MissingAgentAnalyzer extends AbstractFailureAnalyzer<MissingAgentException> {
  private static final String ACTION =
      """
      Start the JVM with the agent, which your build has fetched along with the starter.

      java -jar:
          unzip -j app.jar 'BOOT-INF/lib/ambit-agent-@version@.jar'
          java -javaagent:ambit-agent-@version@.jar -jar app.jar

      Maven, in the <properties> of pom.xml, for spring-boot:run and for tests:
          <ambit.agent>${settings.localRepository}/dev/ambit/ambit-agent/@version@/ambit-agent-@version@.jar</ambit.agent>
          <spring-boot.run.agents>${ambit.agent}</spring-boot.run.agents>
          <argLine>-javaagent:"${ambit.agent}"</argLine>

      Gradle, in build.gradle.kts, for bootRun and for tests:
          val ambitAgent = configurations.runtimeClasspath.map { jars ->
              "-javaagent:" + jars.single { it.name.startsWith("ambit-agent") }
          }
          tasks.bootRun { jvmArgs(ambitAgent.get()) }
          tasks.test { jvmArgs(ambitAgent.get()) }
      """;

  @Override
  protected FailureAnalysis analyze(Throwable failure, MissingAgentException cause) {
    String version =
        Objects.requireNonNullElse(getClass().getPackage().getImplementationVersion(), "VERSION");
    return new FailureAnalysis(cause.getMessage(), ACTION.replace("@version@", version), cause);
  }
}
