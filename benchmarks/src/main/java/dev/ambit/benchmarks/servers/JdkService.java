package dev.ambit.benchmarks.servers;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.ambit.web.RequestInput;
import dev.ambit.web.RequestOperation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletionStage;

/** The service on the JDK's {@code HttpServer}, adapted as the manual shows for any server. */
public final class JdkService {
  private JdkService() {}

  public static void main(String[] arguments) throws Exception {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", Service.WITH_AMBIT ? JdkService::inOperation : JdkService::answer);
    server.start();
    Service.serve(server.getAddress().getPort());
  }

  private static void inOperation(HttpExchange exchange) {
    String method = exchange.getRequestMethod();
    URI uri = exchange.getRequestURI();
    RequestInput input = RequestInput.builder().method(method).uri(uri.toString()).build();
    RequestOperation request = RequestOperation.start(method + " " + uri.getRawPath());
    request.run(() -> RequestInput.setCurrent(input.withHeaders(exchange.getRequestHeaders())));
    request.run(() -> answer(exchange).whenComplete((ok, bad) -> request.finish()));
  }

  private static CompletionStage<?> answer(HttpExchange exchange) {
    return Service.answerLater()
        .thenAccept(
            text -> {
              byte[] body = text.getBytes(StandardCharsets.UTF_8);
              try (exchange) {
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }
}
