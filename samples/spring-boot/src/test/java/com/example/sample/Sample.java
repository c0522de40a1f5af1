package com.example.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The sample application, running from a packaged jar in a JVM of its own, on loopback. */
final class Sample implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Pattern PORT = Pattern.compile("(\\w+) started on port (\\d+)");
  private static final JsonMapper JSON = new JsonMapper();
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /**
   * A way to run the sample.
   *
   * @param server the jar's classifier
   * @param jdk the version wanted; where that is not installed, the tests' own is used
   */
  record Build(String boot, String server, int jdk, boolean virtualThreads) {
    Path jar() {
      String module = boot.startsWith("3") ? "spring-boot-3" : "spring-boot";
      return Jvm.projectRoot()
          .resolve("samples/%s/target/ambit-sample-%s-%s.jar".formatted(module, module, server));
    }

    Jvm jvm() {
      Jdk wanted =
          Jdk.installed().stream()
              .filter(installed -> installed.version() == jdk)
              .findFirst()
              .orElseGet(Jdk::current);
      return Jvm.on(wanted)
          .classPath(List.of())
          .options("-Xmx512m", "-Dambit.lingerWarningSeconds=600");
    }

    boolean isServlet() {
      return !server.equals("webflux");
    }

    @Override
    public String toString() {
      return "Boot %s, %s, JDK %d%s"
          .formatted(boot, server, jdk, virtualThreads ? ", virtual threads" : "");
    }
  }

  final Build build;
  private final Path log;
  private final Process process;
  private String address = "";

  private Sample(Build build, Jvm jvm, String... properties) throws IOException {
    this.build = build;
    List<String> arguments = new ArrayList<>(List.of("-jar", build.jar().toString()));
    arguments.add("--server.port=0");
    arguments.add("--spring.threads.virtual.enabled=" + build.virtualThreads());
    arguments.addAll(List.of(properties));
    log = Files.createTempFile(Path.of("target"), "sample-" + build.server() + "-", ".log");
    process =
        jvm.command(arguments.toArray(String[]::new))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  /** Starts the sample, and returns once it is ready. */
  static Sample start(Build build, Jvm jvm, String... properties) throws IOException {
    Sample sample = new Sample(build, jvm, properties);
    try {
      sample.awaitReady();
      return sample;
    } catch (RuntimeException | AssertionError failure) {
      sample.close();
      throw failure;
    }
  }

  private void awaitReady() {
    eventually(
        () -> {
          if (!process.isAlive()) {
            throw new IllegalStateException(build + " did not start:\n" + log());
          }
          assertThat(log()).contains("Started SampleApplication");
        });
    Matcher started = PORT.matcher(log());
    assertThat(started.find()).isTrue();
    assertThat(started.group(1))
        .isEqualToIgnoringCase(build.isServlet() ? build.server() : "netty");
    assertThat(log()).contains("(v" + build.boot() + ")");
    address = "http://127.0.0.1:" + started.group(2);
  }

  /** Repeats a check until it passes, as another process cannot signal this one. */
  static void eventually(Runnable check) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError notYet) {
        if (System.nanoTime() > deadline) {
          throw notYet;
        }
        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
      }
    }
  }

  String address() {
    return address;
  }

  String log() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(address + path)).timeout(PATIENCE);
  }

  HttpRequest.Builder requestAs(String user, String path) {
    String credentials = Base64.getEncoder().encodeToString((user + ":secret").getBytes(UTF_8));
    return request(path).header("Authorization", "Basic " + credentials);
  }

  static HttpResponse<String> send(HttpRequest.Builder request) {
    return CLIENT.sendAsync(request.build(), BodyHandlers.ofString()).join();
  }

  static String bodyOf(HttpRequest.Builder request) {
    HttpResponse<String> response = send(request);
    if (response.statusCode() != 200) {
      throw new IllegalStateException(response + ": " + response.body());
    }
    return response.body();
  }

  static JsonNode post(HttpRequest.Builder request) {
    return JSON.readTree(bodyOf(request.POST(BodyPublishers.noBody())));
  }

  JsonNode get(String path) {
    return JSON.readTree(bodyOf(requestAs("operator", path)));
  }

  /** Returns what was seen for the ids that begin so, once there are at least so many readings. */
  List<Map<String, String>> readings(String idPrefix, int count) {
    String path = "/readings?of=" + idPrefix;
    eventually(() -> assertThat(get(path).size()).as(path).isGreaterThanOrEqualTo(count));
    return JSON.convertValue(get(path), new TypeReference<>() {});
  }

  /** Returns the state and name of each live operation, but for the request that asks. */
  List<String> operations() {
    return get("/actuator/operations")
        .get("operations")
        .valueStream()
        .map(live -> live.get("state").asString() + " " + live.get("name").asString())
        .filter(live -> !live.equals("OPEN GET /actuator/operations"))
        .toList();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
