package dev.ambit.samples.quarkus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.crowd.Crowd;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the built application, with Ambit and without. */
@Timeout(180)
class QuarkusIT {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final List<Process> PROCESSES = new ArrayList<>();
  private static final Jvm JVM = Jvm.on(Jdk.current());

  private static URI app;

  @BeforeAll
  static void start() throws IOException {
    app = launch(JVM.withAgent(), "quarkus-app");
  }

  @AfterAll
  static void stop() {
    PROCESSES.forEach(Process::destroyForcibly);
  }

  @ParameterizedTest
  @CsvSource({
    "GET, blocking",
    "POST, blocking",
    "POST, form",
    "GET, reactive",
    "POST, reactive",
    "GET, virtual",
    "POST, virtual"
  })
  void keepsACrowdApart(String method, String kind) {
    assertThat(reportOfACrowd(app, method, kind))
        .isEqualTo(Crowd.Report.flawless(Crowd.CHECKS).toString());
  }

  @Test
  void losesTheUserWithoutTheAgent() throws IOException {
    assertThat(reportOfACrowd(launch(JVM, "quarkus-app"), "POST", "blocking"))
        .contains("right=0", "handler=200");
  }

  @Test
  void changesNoResponse() throws IOException {
    URI plain = launch(JVM, "plain-app");
    assertThat(call(plain, "GET", "slow", "").join().statusCode())
        .as("An endpoint that needs an operation")
        .isEqualTo(500);
    for (String path : List.of("absent", "users/form", "slow/release/x?a=1", "users/report")) {
      for (String method : List.of("GET", "HEAD", "PUT", "OPTIONS")) {
        assertThat(outcome(call(app, method, path, "")))
            .isEqualTo(outcome(call(plain, method, path, "")));
      }
    }
    for (String kind : List.of("blocking", "reactive", "virtual", "form")) {
      // Each user is answered with its own name, as it is with Ambit.
      assertThat(reportOfACrowd(plain, "POST", kind)).contains("right=0");
    }
  }

  @Test
  void letsAnAbandonedRequestFinish() throws IOException {
    begin(app, "slow").close();
    text(app, "slow/release");
    assertThat(events(app)).containsExactlyInAnyOrder("finished", "destroyed", "closed");
  }

  @Test
  void abortsAnAbandonedRequestIfAsked() throws IOException {
    Jvm jvm =
        JVM.withAgent()
            .options(
                "-Dambit.abort-abandoned-requests= True", "-Dquarkus.thread-pool.max-threads=1");
    URI aborting = launch(jvm, "quarkus-app");
    begin(aborting, "slow").close();
    assertThat(events(aborting)).containsExactlyInAnyOrder("aborted", "destroyed", "closed");

    // Quarkus must also clean up after a request that was still waiting for the only worker.
    try (Socket busy = begin(aborting, "slow")) {
      begin(aborting, "slow/queued").close();
      assertThat(text(aborting, "slow/event")).isEqualTo("cancelled");
    }
    assertThat(Stream.generate(() -> text(aborting, "slow/event")).limit(5))
        .containsExactlyInAnyOrder("aborted", "destroyed", "closed", "destroyed", "closed");
  }

  @Test
  void refusesAMisspeltSetting() {
    Jvm.Result result =
        JVM.options("-Dambit.abort-abandoned-requests=ture").launch("-jar", jarOf("quarkus-app"));
    assertThat(result.exit()).isNotZero();
    assertThat(result.out() + result.err()).contains("must be true or false, but is ture");
  }

  private static Socket begin(URI server, String path) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.getPort());
    String request = "GET /" + path + " HTTP/1.1\r\nHost: x\r\n\r\n";
    socket.getOutputStream().write(request.getBytes(UTF_8));
    assertThat(text(server, "slow/event")).isEqualTo("begun");
    return socket;
  }

  private static List<String> events(URI server) {
    String event = "slow/event";
    return List.of(text(server, event), text(server, event), text(server, event));
  }

  private static String reportOfACrowd(URI server, String method, String kind) {
    Crowd.send(user -> call(server, method, "users/" + kind, user).thenApply(HttpResponse::body));
    return text(server, "users/report");
  }

  private static String text(URI server, String path) {
    return call(server, "GET", path, "").join().body();
  }

  private static List<Object> outcome(CompletableFuture<HttpResponse<String>> call) {
    HttpResponse<String> response = call.join();
    return List.of(response.statusCode(), response.headers().map(), response.body());
  }

  private static CompletableFuture<HttpResponse<String>> call(
      URI server, String method, String path, String user) {
    HttpRequest.Builder request = HttpRequest.newBuilder(server.resolve(path));
    if (!user.isEmpty()) {
      request.header("User", user);
    }
    String body = method.equals("POST") ? user : "";
    if (path.endsWith("form")) {
      request.header("Content-Type", "application/x-www-form-urlencoded");
      body = "user=" + user;
    }
    request.method(method, BodyPublishers.ofString(body));
    return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private static String jarOf(String directory) {
    return "target/" + directory + "/quarkus-run.jar";
  }

  private static URI launch(Jvm jvm, String directory) throws IOException {
    Process process = jvm.command("-jar", jarOf(directory)).redirectErrorStream(true).start();
    PROCESSES.add(process);
    BufferedReader output = process.inputReader(UTF_8);
    StringBuilder before = new StringBuilder();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.contains("Listening on: ")) {
        assertThat(before).doesNotContain("Ambit");
        Thread drain = new Thread(() -> output.lines().forEach(System.err::println));
        drain.setDaemon(true);
        drain.start();
        return URI.create(line.substring(line.indexOf("http://")).strip() + "/");
      }
      before.append(line).append('\n');
    }
    throw new AssertionError("The application did not start:\n" + before);
  }
}
