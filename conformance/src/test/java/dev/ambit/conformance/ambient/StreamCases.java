package dev.ambit.conformance.ambient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.ambit.Ambient;
import dev.ambit.Scope;
import dev.ambit.testing.Gc;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.logging.ConsoleHandler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

/** The standard streams of an isolated scope. */
class StreamCases extends RootRecorded {
  @Test
  void theRootCannotBeIsolated() {
    assertThatIllegalStateException().isThrownBy(Ambient::isolate).withMessageContaining("root");
  }

  @Test
  void aScopeThatIsNotIsolatedReplacesTheProcesssStream() {
    Recording replacement = new Scope().call(Recording::asOut);
    System.out.print("root");
    assertThat(replacement.text()).isEqualTo("root");
  }

  @Test
  void writingStraightToAReplacementReachesItOnce() {
    PrintStream saved = System.out;
    isolated(
        () -> {
          Recording tee = new Recording(saved::writeBytes);
          System.setOut(tee.stream);
          tee.stream.print("plain ");
          assertThat(tee.text()).isEqualTo("plain ");

          StringBuilder seen = new StringBuilder();
          PrintStream subclass =
              new PrintStream(OutputStream.nullOutputStream()) {
                @Override
                public void print(String text) {
                  seen.append(text);
                  saved.print(text);
                }
              };
          System.setOut(subclass);
          subclass.print("subclass");
          assertThat(seen).hasToString("subclass");
        });
    assertThat(rootOut.text()).isEqualTo("plain subclass");
  }

  @Test
  void concurrentScopesHaveTheirOwnStreams() {
    Threads.togetherInScopes(
        4,
        (index, meet) -> {
          Ambient.isolate();
          System.out.print(".");
          Recording out = Recording.asOut();
          Recording err = Recording.asErr();
          meet.run();
          System.out.println(index);
          Threads.result(CompletableFuture.runAsync(() -> System.err.print("task " + index)));
          new Scope().run(() -> System.out.print("child"));
          Scope.getRootScope().run(() -> System.err.print("!"));
          meet.run();
          assertThat(out.text()).isEqualTo(index + "\nchild");
          assertThat(err.text()).isEqualTo("task " + index);
        });
    assertThat(rootOut.text()).isEqualTo("....");
    assertThat(rootErr.text()).isEqualTo("!!!!");
  }

  /** Plays saves, replacements, tees, restores and writes, and returns what each stream got. */
  private static List<String> play(long seed, Runnable between) {
    Random random = new Random(seed);
    List<Recording> recordings = new ArrayList<>(List.of(Recording.asOut()));
    List<PrintStream> saved = new ArrayList<>(List.of(System.out));
    for (int step = 0; step < 40; step++) {
      between.run();
      PrintStream some = saved.get(random.nextInt(saved.size()));
      switch (random.nextInt(6)) {
        case 0 -> saved.add(System.out);
        case 1 -> recordings.add(Recording.asOut());
        case 2 -> {
          Recording tee = new Recording(some::writeBytes);
          recordings.add(tee);
          System.setOut(tee.stream);
        }
        case 3 -> System.setOut(some);
        case 4 -> some.print(step + ",");
        default -> System.out.print(step + ";");
      }
    }
    return recordings.stream().map(Recording::text).toList();
  }

  @Test
  void anySequenceOfSavesAndRestoresActsAsInTheRoot() {
    Scope neighbour = isolated(() -> {});
    for (long i = 0; i < 60; i++) {
      long seed = i;
      List<String> expected = play(seed, () -> {});
      isolated(
          () ->
              assertThat(play(seed, () -> neighbour.run(Recording::asOut)))
                  .as("seed %d, isolated", seed)
                  .isEqualTo(expected));
      Ambient.captureOutput(
          () -> assertThat(play(seed, () -> {})).as("seed %d, captured", seed).isEqualTo(expected));
    }
  }

  @Test
  void restoresDoNotPileUp() {
    isolated(
        () -> {
          PrintStream silent = new PrintStream(OutputStream.nullOutputStream());
          for (int i = 0; i < 10_000; i++) {
            PrintStream saved = System.out;
            System.setOut(silent);
            System.setOut(saved);
          }
          System.out.print("back");
        });
    assertThat(rootOut.text()).isEqualTo("back");
  }

  @Test
  void aStreamSavedBeforeIsolationCanBeWrittenToAndRestored() {
    PrintStream original = System.out;
    Recording tee = new Recording(original::writeBytes);
    isolated(
        () -> {
          System.setOut(tee.stream);
          System.out.print("both ");
          System.setOut(original);
          System.out.print("root");
        });
    assertThat(tee.text()).isEqualTo("both ");
    assertThat(rootOut.text()).isEqualTo("both root");
  }

  @Test
  void aTeeThatWritesFromATaskDoesNotLoop() {
    PrintStream original = System.out;
    Recording tee =
        new Recording(
            bytes -> Threads.result(CompletableFuture.runAsync(() -> original.writeBytes(bytes))));
    isolated(
        () -> {
          System.setOut(tee.stream);
          System.out.print("once");
        });
    assertThat(tee.text()).isEqualTo("once");
    assertThat(rootOut.text()).isEqualTo("once");
  }

  @Test
  void errorsCanBeSentToOutput() {
    isolated(
        () -> {
          Recording out = Recording.asOut();
          System.setErr(System.out);
          System.err.print("merged");
          assertThat(out.text()).isEqualTo("merged");
        });
    assertThat(rootErr.text()).isEmpty();
  }

  @Test
  void aLoggerThatKeptTheStreamFollowsEachScope() {
    ConsoleHandler handler = new ConsoleHandler();
    Threads.togetherInScopes(
        2,
        (index, meet) -> {
          Ambient.isolate();
          Recording err = Recording.asErr();
          meet.run();
          for (int i = 0; i < 500; i++) {
            handler.publish(new LogRecord(Level.INFO, "from " + index));
          }
          meet.run();
          assertThat(err.text()).contains("from " + index).doesNotContain("from " + (1 - index));
        });
    assertThat(rootErr.text()).isEmpty();
  }

  @Test
  void aChildThatIsolatesStartsFromItsCreatorAndThenDiffers() {
    isolated(
        () -> {
          Recording parent = Recording.asOut();
          Scope child = isolated(() -> System.out.print("inherited "));
          Recording own = child.call(Recording::asOut);
          child.run(Ambient::isolate);
          child.run(() -> System.out.print("own"));
          System.out.print("parent");
          assertThat(parent.text()).isEqualTo("inherited parent");
          assertThat(own.text()).isEqualTo("own");
        });
  }

  @Test
  @SuppressWarnings("DefaultLocale")
  void everyMethodReachesTheReplacement() {
    isolated(
        () -> {
          Recording out = Recording.asOut();
          Locale.setDefault(Locale.GERMANY);
          PrintStream handle = System.out;
          handle.print(true);
          handle.print('å');
          handle.print(1L);
          handle.print(new char[] {'c'});
          handle.print((Object) null);
          handle.write('w');
          handle.printf("%.1f", 1.5).format(Locale.US, "%.1f", 1.5).append("xyz", 1, 2).append('!');
          handle.println(2.5f);
          handle.println();
          assertThat(handle.checkError()).isFalse();
          assertThat(out.text()).isEqualTo("trueå1cnullw1,51.5y!2.5\n\n");
        });
  }

  @Test
  void aStreamThatBlocksHoldsUpOnlyItsScope() {
    CompletableFuture<Boolean> inside = new CompletableFuture<>();
    CompletableFuture<Boolean> release = new CompletableFuture<>();
    Recording stuck =
        new Recording(
            bytes -> {
              inside.complete(true);
              Threads.result(release);
            });
    Future<?> writer =
        isolated(() -> System.setOut(stuck.stream))
            .call(() -> CompletableFuture.runAsync(() -> System.out.println("stuck")));
    Threads.result(inside);
    System.out.println("free");
    release.complete(true);
    Threads.result(writer);
    assertThat(rootOut.text()).isEqualTo("free\n");
  }

  @Test
  void closingLeavesTheProcesssStreamOpen() {
    isolated(() -> System.out.close());
    System.out.print("open");
    assertThat(rootOut.text()).isEqualTo("open");
  }

  @Test
  void aScopesStreamGoesWithTheScope() {
    List<WeakReference<?>> stream = new ArrayList<>();
    isolated(
        () -> {
          stream.add(new WeakReference<>(Recording.asOut().stream));
          System.out.print("used");
        });
    Gc.awaitCollected(stream.get(0));
  }
}
