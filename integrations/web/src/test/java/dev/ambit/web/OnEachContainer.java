package dev.ambit.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a subclass's tests on each container that the property {@code containers} lists. */
@ParameterizedClass
@MethodSource("dev.ambit.web.OnEachContainer#containers")
abstract class OnEachContainer {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir static Path directory;
  static TestServer server;

  @Parameter String container;

  static List<String> containers() {
    return List.of(System.getProperty("containers", "jetty,tomcat,undertow").split(",", -1));
  }

  @BeforeParameterizedClassInvocation
  static void startServer(String container) throws Exception {
    server = TestServer.start(container, directory);
  }

  @AfterParameterizedClassInvocation
  static void stopServer() throws Exception {
    server.stop();
  }

  @AfterEach
  void clearRoutes() {
    server.clearRoutes();
  }

  static HttpRequest.Builder request(String target) {
    return HttpRequest.newBuilder(server.uri(target)).timeout(Duration.ofSeconds(60));
  }

  static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  static HttpResponse<String> get(String target) throws Exception {
    return send(request(target));
  }

  /** Sends text as it stands, for what a well-behaved client would not send. */
  static Socket sendRaw(String text) throws IOException {
    return sendRaw(server, text);
  }

  static Socket sendRaw(TestServer to, String text) throws IOException {
    Socket socket = new Socket(to.uri("/").getHost(), to.port);
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  static int statusOf(Socket socket) throws IOException {
    return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
  }

  static <T> T await(CompletionStage<T> stage) throws Exception {
    return stage.toCompletableFuture().get(30, SECONDS);
  }
}
