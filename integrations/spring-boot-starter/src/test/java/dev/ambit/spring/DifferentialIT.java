package dev.ambit.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.shop.Shop;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Sends the same random requests to {@link Shop} on stock Boot, and with the agent and the starter.
 * Responses, stored sessions, listeners' events and log lines must be equal. {@code -Drequests} and
 * {@code -Dseed} choose another run.
 */
class DifferentialIT {
  private static final int REQUESTS = Integer.getInteger("requests", 500);
  private static final long SEED = Long.getLong("seed", 1);

  @Test
  void theStarterChangesNothingButWhatItPromises() {
    compareOn(withoutAmbit());
  }

  static List<Path> withoutAmbit() {
    return Jvm.currentClassPath().stream().filter(entry -> !isAmbits(entry)).toList();
  }

  private static boolean isAmbits(Path entry) {
    return entry.endsWith("classes") || entry.getFileName().toString().startsWith("ambit-");
  }

  /** Returns a class path with Ambit's modules after the application's own entries. */
  static List<Path> withAmbit(List<Path> stock) {
    return Stream.concat(
            stock.stream(), Jvm.currentClassPath().stream().filter(DifferentialIT::isAmbits))
        .toList();
  }

  /** Tomcat 10 looks for its native library, of which recent JDKs warn. */
  static Jvm forTomcat() {
    return Jvm.on(Jdk.current()).options("--enable-native-access=ALL-UNNAMED");
  }

  static void compareOn(List<Path> stock) {
    Jvm jvm = forTomcat().timeout(Duration.ofMinutes(5).plusMillis(10L * REQUESTS));
    CompletableFuture<List<String>> running =
        CompletableFuture.supplyAsync(() -> output(jvm.classPath(stock)));
    List<String> with = output(jvm.classPath(withAmbit(stock)).withAgent());
    List<String> without = running.join();

    assertThat(without.get(0)).isEqualTo("PROMISED scheduled ScopeNotActiveException");
    assertThat(with.get(0)).isEqualTo("PROMISED scheduled 1");
    assertThat(without.get(1)).endsWith("Impl of nobody, null, ScopeNotActiveException]");
    assertThat(with.get(1)).endsWith("Impl of demoted, {a=-1}, 1]");
    String request = "";
    for (int line = 2; line < without.size(); line++) {
      request = without.get(line).startsWith("REQUEST") ? without.get(line) : request;
      assertThat(with.get(line)).as("seed %d, %s", SEED, request).isEqualTo(without.get(line));
    }
    assertThat(with).hasSameSizeAs(without).last().isEqualTo("sent " + REQUESTS);
    assertThat(String.join("\n", with.subList(0, Math.min(with.size(), 2_000))))
        .contains("\n200 ", "\n302 ", "\n403 ", "\n409 ", "\n500 ", "=SESSION=", "=JSESSIONID=")
        .contains("shop INFO shop a=", "2 items", "Impl of root", "receipt has a request: true");
  }

  private static List<String> output(Jvm jvm) {
    Jvm.Result result = jvm.run(Shop.class, Long.toString(SEED), Integer.toString(REQUESTS));
    return result.requireQuietSuccess().out().lines().toList();
  }
}
