package dev.ambit.spring;

import java.util.Objects;

/** Stops an application that has the starter but lacks something that it needs. */
final class StartFailure extends IllegalStateException {
  private static final long serialVersionUID = 1;

  private static final String ADD_THE_AGENT =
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

  final String action;

  private StartFailure(String problem, String action) {
    super(problem);
    this.action = action;
  }

  /** Tells how to add the agent, for each usual way of starting an application. */
  static StartFailure missingAgent() {
    String version = StartFailure.class.getPackage().getImplementationVersion();
    return new StartFailure(
        "Ambit's starter is on the class path, but this JVM was started without"
            + " -javaagent:ambit-agent.jar, so work that is handed to another thread would lose its"
            + " request. Add that flag, or set ambit.enabled=false.",
        ADD_THE_AGENT.replace("@version@", Objects.requireNonNullElse(version, "VERSION")));
  }

  static StartFailure badCarry(String name, String fault) {
    return new StartFailure(
        "The entry \"" + name + "\" of ambit.carry " + fault + ".",
        "Name a static field that holds a ThreadLocal, as in com.acme.TenantContext#CURRENT, and a"
            + " nested class as Outer$Inner. For any other field, use a carry line in"
            + " META-INF/ambit.rules.");
  }

  static StartFailure oldBoot(String version) {
    return new StartFailure(
        "Ambit's starter needs Spring Boot 3.2 or later, and this is " + version + ".",
        "Upgrade Spring Boot, or set ambit.enabled=false.");
  }
}
