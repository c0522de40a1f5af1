package dev.ambit.spring;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.logging.log4j.ThreadContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.util.FileSystemUtils;

/** The built jars on older releases of Boot, Logback and Log4j, which Maven fetches. */
@EnabledIfSystemProperty(named = "oldVersions", matches = ".*", disabledReason = "on demand")
class OldVersionsIT {
  private static final String BOOT = "org.springframework.boot:spring-boot-";
  private static final String LOGBACK = "ch.qos.logback:logback-classic:";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"3.2.0", "3.3.5", "3.4.1", "3.5.16"})
  void aSupportedBootPassesTheDifferentialTest(String boot) throws Exception {
    DifferentialIT.compareOn(
        resolve(
            boot,
            BOOT + "starter-web:",
            BOOT + "starter-security:",
            "org.springframework.session:spring-session-jdbc:",
            "com.h2database:h2:"));
  }

  @Test
  void soDoesJetty() throws Exception {
    List<Path> both =
        resolve(
            "3.5.16",
            BOOT + "starter-web:",
            BOOT + "starter-jetty:",
            BOOT + "starter-security:",
            "org.springframework.session:spring-session-jdbc:",
            "com.h2database:h2:");

    DifferentialIT.compareOn(
        both.stream()
            .filter(jar -> !jar.toString().matches(".*embed-(core|websocket).*"))
            .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.7.18", "3.0.0", "3.1.12"})
  void anOlderBootNamesTheLowestVersionAndStartsIfAmbitIsOff(String boot) throws Exception {
    List<Path> stock = resolve(boot, BOOT + "starter-web:", BOOT + "starter-security:");
    Jvm jvm = DifferentialIT.forTomcat().classPath(DifferentialIT.withAmbit(stock));

    Jvm.Result refused = jvm.withAgent().run(Starts.class);
    assertThat(refused.exit()).isOne();
    assertThat(refused.out() + refused.err())
        .containsOnlyOnce("Ambit")
        .contains("needs Spring Boot 3.2 or later, and this is " + boot)
        .doesNotContain("\tat ");

    for (Jvm either : List.of(jvm, jvm.withAgent())) {
      assertThat(either.run(Starts.class, "--ambit.enabled=false").requireQuietSuccess().out())
          .contains("shop INFO shop a=set b=set started")
          .doesNotContain("Ambit");
    }
  }

  @Test
  void aSupportedBootWithAnOlderLogbackNamesTheLowestVersionAndStarts() throws Exception {
    List<Path> stock =
        resolve(
            "3.2.0",
            BOOT + "starter-web:",
            BOOT + "starter-security:",
            LOGBACK + "1.4.7",
            "ch.qos.logback:logback-core:1.4.7");
    Jvm jvm = DifferentialIT.forTomcat().classPath(DifferentialIT.withAmbit(stock)).withAgent();

    assertThat(jvm.run(Starts.class).requireQuietSuccess().out())
        .containsOnlyOnce("Logback 1.4.11 or later")
        .contains("shop INFO shop a=set b=set started");
  }

  @ParameterizedTest
  @CsvSource({"1.2.13, false", "1.4.5, false", "1.4.11, true", "1.5.6, true", "1.5.16, true"})
  void logbackFollowsOrNamesTheLowestVersion(String version, boolean follows) throws Exception {
    Jvm jvm = withTheMdc(resolve("", LOGBACK + version));
    Path file =
        Files.writeString(
            directory.resolve("logback.xml"),
            """
            <configuration>
              <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                <encoder><pattern>%msg %X{user}%n</pattern></encoder>
              </appender>
              <root><appender-ref ref="out"/></root>
            </configuration>
            """);

    Jvm.Result unconfigured = jvm.run(Logs.class).requireSuccess();
    Jvm.Result configured = jvm.options("-Dlogback.configurationFile=" + file).run(Logs.class);

    assertThat(unconfigured.out()).contains("follows " + follows);
    if (follows) {
      assertThat(unconfigured.err()).isEmpty();
    } else {
      assertThat(unconfigured.err()).hasLineCount(1).contains("Logback 1.4.11 or later");
    }
    assertThat(configured.requireSuccess().out().strip())
        .isEqualTo(follows ? "follows true ada" : "follows false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.17.2", "2.21.1", "2.24.3"})
  void log4jFollowsUnlessTheApplicationNamesAMap(String version) throws Exception {
    String log4j = "org.apache.logging.log4j:log4j-";
    Jvm jvm = withTheMdc(resolve("", log4j + "api:" + version, log4j + "core:" + version));
    String own = "-Dlog4j2.threadContextMap=org.apache.logging.log4j.spi.NoOpThreadContextMap";

    assertThat(jvm.run(UsesLog4j.class).requireQuietSuccess().out()).isEqualTo("ada");
    assertThat(jvm.options(own).run(UsesLog4j.class).requireSuccess().out()).isEqualTo("null");
  }

  /** Returns a JVM that has ambit-slf4j without the starter. */
  private static Jvm withTheMdc(List<Path> library) {
    Path starter = Jvm.locationOf(AmbitAutoConfiguration.class);
    return Jvm.on(Jdk.current())
        .classPath(
            DifferentialIT.withAmbit(library).stream()
                .filter(jar -> !jar.equals(starter))
                .toList());
  }

  /** Returns a class path. Where a library has no version, it has the given Boot's, if any. */
  private List<Path> resolve(String boot, String... libraries) throws Exception {
    String parent = boot.isEmpty() ? "" : element("parent", BOOT + "dependencies:" + boot);
    Files.writeString(
        directory.resolve("pom.xml"),
        """
        <project>
          <modelVersion>4.0.0</modelVersion>%s
          <groupId>test</groupId><artifactId>test</artifactId><version>1</version>
          <dependencies>%s</dependencies>
        </project>
        """
            .formatted(
                parent,
                Stream.of(libraries).map(each -> element("dependency", each)).collect(joining())));
    Path log = directory.resolve("maven.log");
    String goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath";
    Process maven =
        new ProcessBuilder("mvn", "-B", "-q", goal, "-Dmdep.outputFile=path")
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    assertThat(maven.waitFor()).as(Files.readString(log)).isZero();

    List<Path> entries = new ArrayList<>();
    for (String jar : Files.readString(directory.resolve("path")).split(File.pathSeparator, -1)) {
      entries.add(Path.of(jar));
    }
    // Without the tests' own logback-test.xml, which would configure every Logback.
    Path classes = Jvm.locationOf(OldVersionsIT.class);
    for (String top : List.of("com", "dev")) {
      FileSystemUtils.copyRecursively(classes.resolve(top), directory.resolve("app").resolve(top));
    }
    entries.add(directory.resolve("app"));
    return entries;
  }

  private static String element(String name, String coordinates) {
    String[] parts = coordinates.split(":", -1);
    String version = parts[2].isEmpty() ? "" : "<version>" + parts[2] + "</version>";
    return "<%s><groupId>%s</groupId><artifactId>%s</artifactId>%s</%1$s>"
        .formatted(name, parts[0], parts[1], version);
  }

  @SpringBootConfiguration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  static class Starts {
    public static void main(String[] arguments) {
      System.setProperty("server.address", "127.0.0.1");
      System.setProperty("server.port", "0");
      System.setProperty("spring.application.name", "shop");
      System.setProperty("logging.config", "classpath:com/example/shop/logback-spring.xml");
      try (var application = SpringApplication.run(Starts.class, arguments)) {
        SecurityContextHolder.setContext(SecurityContextHolder.getContext());
        SecurityContextHolder.getContext().setAuthentication(null);
        MDC.put("a", "set");
        ThreadContext.put("b", "set");
        LoggerFactory.getLogger("shop").info("started");
      }
    }
  }

  /** Runs a write in a scope, and a read on another thread. */
  static final class HandOff {
    private HandOff() {}

    static void run(Runnable write, Runnable read) {
      new Scope()
          .run(
              () -> {
                write.run();
                CompletableFuture.runAsync(
                        Scope.getCurrent().bind(read), task -> new Thread(task).start())
                    .join();
              });
    }
  }

  static final class Logs {
    private Logs() {}

    public static void main(String[] arguments) {
      HandOff.run(
          () -> MDC.put("user", "ada"),
          () -> LoggerFactory.getLogger("test").info("follows {}", MDC.get("user") != null));
    }
  }

  static final class UsesLog4j {
    private UsesLog4j() {}

    public static void main(String[] arguments) {
      HandOff.run(
          () -> ThreadContext.put("user", "ada"),
          () -> System.out.print(ThreadContext.get("user")));
    }
  }
}
