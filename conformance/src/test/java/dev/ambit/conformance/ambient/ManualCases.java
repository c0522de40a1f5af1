package dev.ambit.conformance.ambient;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Ambient;
import dev.ambit.Scope;
import java.io.PrintStream;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The manual's examples. */
class ManualCases {
  @Test
  @SuppressWarnings("DefaultLocale")
  void locale() {
    Scope request = new Scope();
    request.run(() -> Locale.setDefault(Locale.GERMANY));

    String price = request.call(() -> String.format("%.2f", 9.5)); // 9,50
    String elsewhere = String.format("%.2f", 9.5); // 9.50

    assertThat(price).isEqualTo("9,50");
    assertThat(elsewhere).isEqualTo("9.50");
  }

  @Test
  void isolation() {
    Recording recording = new Recording();
    PrintStream jobLog = recording.stream;

    Scope job = new Scope();
    job.run(
        () -> {
          Ambient.isolate();
          System.setProperty("report.format", "csv");
          System.setOut(jobLog);
          System.out.print(System.getProperty("report.format"));
        });

    assertThat(recording.text()).isEqualTo("csv");
    assertThat(System.getProperty("report.format")).isNull();
  }

  @Test
  void capture() {
    String page =
        Ambient.captureOutput(
            () -> {
              System.out.print("Hello, ");
              CompletableFuture.runAsync(() -> System.out.print("world")).join();
            });

    assertThat(page).isEqualTo("Hello, world");
  }
}
