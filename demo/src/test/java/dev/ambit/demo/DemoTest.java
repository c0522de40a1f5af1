package dev.ambit.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.testing.ForkedTests;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class DemoTest {
  private static final Jvm JVM = Jvm.on(Jdk.current()).withAgent();

  @Test
  void keepsAThousandUsersApartWhereThreadLocalsDoNot() {
    String report = JVM.run(Demo.class).requireQuietSuccess().out();

    assertThat(report)
        .contains("1,000 of them in flight at once")
        .containsPattern("(?m)^Ambit +5,000 +0 +0$")
        .containsPattern("(?m)^ThreadLocal +[\\d,]+ +[1-9][\\d,]* +[1-9]")
        .containsPattern("(?m)^InheritableThreadLocal +[\\d,]+ +[\\d,]+ +[1-9]")
        .contains("locale and zone: 1,000 of 1,000")
        .contains("own connection: 100 of 100")
        .contains("1,100 borrowed by 1,100 requests, 0 left open");
  }

  @Test
  void failsOnOneLostOrWrongReadOrOneOpenConnection() {
    assertThat(passes("Ambit=ada", 0)).isTrue();
    assertThat(passes("Ambit=bo", 0)).isFalse();
    assertThat(passes("", 0)).isFalse();
    assertThat(passes("Ambit=ada", 1)).isFalse();
  }

  private static boolean passes(String reads, int leftOpen) {
    Scoreboard scores = new Scoreboard();
    scores.reads("ada", reads);
    scores.connections(1, 1, leftOpen);
    return scores.ambitPassed();
  }

  @Test
  void saysHowToStartIt() {
    Jvm.Result noAgent = Jvm.on(Jdk.current()).run(Demo.class);
    Jvm.Result badPort = JVM.run(Demo.class, "--serve", "70000");

    assertThat(noAgent.exit()).isEqualTo(2);
    assertThat(noAgent.err()).contains("-javaagent:");
    assertThat(badPort.exit()).isEqualTo(2);
    assertThat(badPort.err()).contains("0 to 65535");
  }

  @Test
  void keepsServing() throws Exception {
    Process demo =
        JVM.command(Demo.class.getName(), "--serve", "0").redirectErrorStream(true).start();
    try (HttpClient client = HttpClient.newHttpClient()) {
      FutureTask<String> firstLine = new FutureTask<>(demo.inputReader(UTF_8)::readLine);
      Thread.startVirtualThread(firstLine);
      assertThat(firstLine.get(2, MINUTES)).startsWith("Serving on http://127.0.0.1:");
      String address = firstLine.get().split(" ", -1)[2];

      assertThat(get(client, address + "/hello/zo%C3%AB?zone=%20asia/tokyo").body())
          .contains("hello: zoë", "price: 1.234,50", "1. März 2030", "21:00:00");
      assertThat(get(client, address + "/basket/ada").body()).contains("cheese for ada");
      assertThat(get(client, address + "/hello/ada?zone=Mars").statusCode()).isEqualTo(400);
      assertThat(get(client, address + "/hello/&lt'").statusCode()).isEqualTo(400);
      assertThat(get(client, address + "/slow").body())
          .containsPattern("[0-3] tasks were interrupted, and [5-8] never ran");
      assertThat(get(client, address + "/timeline").body())
          .containsPattern("<tr><td>GET /[^<]+<td>[\\d.]+ ms<td>[1-9][\\d,]* KB")
          .contains("<svg", "GET /basket/ada", ">pool-", "GET /hello/&amp;lt&apos;")
          .doesNotContain("zone=");
    } finally {
      demo.destroyForcibly().waitFor();
    }
  }

  private static HttpResponse<String> get(HttpClient client, String uri) throws Exception {
    return client.send(
        HttpRequest.newBuilder(URI.create(uri)).header("Accept-Language", "de-DE").build(),
        HttpResponse.BodyHandlers.ofString());
  }

  @TestFactory
  DynamicNode aHundredThousandOperations() {
    return ForkedTests.runQuietly(JVM, ManyOperationsCases.class);
  }
}
