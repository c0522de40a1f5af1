package dev.ambit.conformance.ambient;

import static dev.ambit.Ambient.captureOutput;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.ambit.Scope;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** {@code Ambient.captureOutput}. */
class CaptureCases extends RootRecorded {
  @Test
  void outputIsReturnedAndErrorsAreNot() {
    String page =
        captureOutput(
            () -> {
              System.out.print("Grüße ");
              System.out.writeBytes("世界".getBytes(UTF_8));
              System.err.print("warning");
              assertThat(Scope.getCurrent()).isSameAs(Scope.getRootScope());
            });
    System.out.print("after");
    assertThat(page).isEqualTo("Grüße 世界");
    assertThat(rootOut.text()).isEqualTo("after");
    assertThat(rootErr.text()).isEqualTo("warning");
  }

  @Test
  void capturesNest() {
    PrintStream kept = System.out;
    String outer =
        captureOutput(
            () -> {
              System.out.print("<");
              String inner = captureOutput(() -> kept.print("inner"));
              kept.print(inner.length() + ">");
            });
    assertThat(outer).isEqualTo("<5>");
  }

  @Test
  void concurrentCapturesHoldTheirOwnHandOffs() {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    Scope shared = isolated(Recording::asOut);
    Threads.Party party =
        (index, meet) -> {
          Runnable print = () -> System.out.print(index);
          String text =
              captureOutput(
                  () -> {
                    meet.run();
                    print.run();
                    Threads.result(pool.submit(print));
                    Threads.onNewThread(Executors.callable(print));
                    shared.run(print);
                    isolated(print);
                    meet.run();
                  });
          assertThat(text).isEqualTo(String.valueOf(index).repeat(5));
        };
    try {
      Threads.together(3, party);
      shared.run(() -> Threads.together(3, party));
      Threads.result(pool.submit(() -> System.out.print("root")));
    } finally {
      pool.shutdown();
    }
    assertThat(rootOut.text()).isEqualTo("root");
  }

  @Test
  void laterOutputGoesWhereTheCallersDoes() {
    List<Future<?>> stages = new ArrayList<>();
    CompletableFuture<String> soon = new CompletableFuture<>();
    CompletableFuture<String> late = new CompletableFuture<>();
    String outer =
        captureOutput(
            () -> {
              captureOutput(
                  () -> {
                    stages.add(soon.thenAccept(System.out::print));
                    stages.add(late.thenAccept(System.out::print));
                  });
              soon.complete("soon");
            });
    late.complete("late");
    stages.forEach(Threads::result);
    assertThat(outer).isEqualTo("soon");
    assertThat(rootOut.text()).isEqualTo("late");
  }

  @Test
  void nothingIsLostWhenAWriterRacesWithTheEnd() {
    int captured = 0;
    for (int round = 0; round < 50; round++) {
      List<Future<?>> writer = new ArrayList<>();
      CompletableFuture<Boolean> writing = new CompletableFuture<>();
      Runnable write =
          () -> {
            for (int i = 0; i < 500; i++) {
              System.out.print('x');
              writing.complete(true);
            }
          };
      captured +=
          captureOutput(
                  () -> {
                    writer.add(Threads.start(Executors.callable(write)));
                    Threads.result(writing);
                  })
              .length();
      Threads.result(writer.get(0));
    }
    assertThat(captured + rootOut.text().length()).isEqualTo(50 * 500);
  }

  @Test
  void aBodyThatThrowsLosesNothing() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                captureOutput(
                    () -> {
                      System.out.print("so far");
                      throw new IllegalArgumentException();
                    }));
    assertThat(rootOut.text()).isEqualTo("so far");
  }

  @Test
  void aReplacementEndsWithTheCapture() {
    Recording inner = new Recording();
    captureOutput(
        () -> {
          System.setOut(inner.stream);
          System.out.print("inside");
        });
    System.out.print("outside");
    assertThat(inner.text()).isEqualTo("inside");
    assertThat(rootOut.text()).isEqualTo("outside");
  }

  @Test
  void scopesIsolatedInsideACaptureKeepTheirReplacementsApart() {
    String text =
        captureOutput(
            () -> {
              Recording own = isolated(() -> {}).call(Recording::asOut);
              isolated(() -> System.out.print("captured"));
              assertThat(own.text()).isEmpty();
            });
    assertThat(text).isEqualTo("captured");
  }
}
