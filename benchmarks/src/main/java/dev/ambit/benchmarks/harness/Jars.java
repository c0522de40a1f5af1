package dev.ambit.benchmarks.harness;

import dev.ambit.testing.Jvm;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The parts of this module's class path, by file name. A measured JVM gets only those that a real
 * program would have, since Spring, SLF4J and OpenTelemetry all act on what they find there.
 */
enum Jars {
  AMBIT("ambit-core.*"),
  COROUTINES("ambit-coroutines.*"),
  AMBIT_LOGGING("ambit-slf4j.*"),
  ADAPTERS("ambit-(web|grpc|vertx).*"),
  STARTER("ambit-(web|opentelemetry|spring-boot-starter).*"),
  SECOND_AGENT("ambit-test-support.*"),
  LOGGING("(slf4j-api|logback)-.*"),
  BOOT(
      "spring-(?!.*(security|webmvc|webflux|tomcat|servlet|reactor|netty|http-codec)).*",
      "(jackson|snakeyaml|log4j|jul-to|commons-logging|micrometer|jakarta.annotation|jspecify)-.*"),
  MVC("spring-.*(webmvc|tomcat|servlet).*", "tomcat-.*"),
  WEBFLUX("spring-.*(webflux|reactor|netty|http-codec).*", "(reactor|reactive|netty)-.*"),
  SECURITY("spring-.*security.*"),
  REACTOR("(reactor-core|reactive-streams)-.*"),
  SERVER_POOLS("(tomcat-embed-core|jetty-util)-.*"),
  GRPC("(grpc|guava|failureaccess|perfmark|gson)-.*"),
  VERTX("(vertx|netty|jackson-core)-.*"),
  OPENTELEMETRY("opentelemetry-.*"),
  TTL("transmittable-.*"),
  MICROMETER("context-propagation-.*");

  private final Pattern names;

  Jars(String... names) {
    this.names = Pattern.compile(String.join("|", names));
  }

  /** Returns a class path of this module's own classes and the parts. */
  static String classPath(Set<Jars> parts) {
    List<Path> paths =
        Stream.concat(
                Stream.of(Jvm.locationOf(Jars.class)),
                Jvm.currentClassPath().stream()
                    .filter(jar -> parts.stream().anyMatch(part -> part.has(jar))))
            .toList();
    return Jvm.join(paths);
  }

  private boolean has(Path jar) {
    return names.matcher(String.valueOf(jar.getFileName())).matches();
  }
}
