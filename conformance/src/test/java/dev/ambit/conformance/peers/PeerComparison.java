package dev.ambit.conformance.peers;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.ttl.TransmittableThreadLocal;
import dev.ambit.conformance.harness.AmbitOperations;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Catalogues;
import dev.ambit.conformance.harness.Outcome;
import dev.ambit.conformance.harness.Result;
import dev.ambit.conformance.harness.Run;
import dev.ambit.conformance.harness.Subject;
import dev.ambit.conformance.peers.ComparisonTable.Column;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import io.micrometer.context.ContextRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BinaryOperator;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Plays every catalogue against Ambit and its peers, and writes the table of {@code
 * docs/comparison.md}, which gives the command. Its name keeps it out of an ordinary build.
 */
class PeerComparison {
  private static final String BEGIN = "<!-- table -->\n";
  private static final String END = "<!-- end -->\n";
  private static final Path DETAILS = Path.of("target", "comparison");
  private static final long PATIENCE = Long.getLong("patience", 3);
  private static final Pattern TIME_OUT =
      Pattern.compile("run\\(s\\) short|within PT|[Ii]nterrupted|TimeoutException|did not end");

  /** A run that goes badly is mostly waiting, so they can all share the machine. */
  private final ExecutorService forks = Executors.newCachedThreadPool();

  private final Jdk jdk = Jdk.atLeast(25).get(0);
  private final List<Catalogue> catalogues =
      Stream.concat(Catalogues.selected().stream(), Stream.of(new Limits()))
          .filter(it -> it.minimumJdk() <= jdk.version())
          .toList();

  @Test
  void writeTheTable() throws Exception {
    Files.createDirectories(DETAILS);
    List<Column> columns;
    try {
      columns = startAll().stream().map(CompletableFuture::join).toList();
    } finally {
      forks.shutdownNow();
    }
    String table = new ComparisonTable(columns).toMarkdown();

    System.out.println(table);
    if (System.getProperty("catalogue") == null && System.getProperty("scenario") == null) {
      Path page = Jvm.projectRoot().resolve("docs/comparison.md");
      String text = Files.readString(page);
      assertThat(text).containsSubsequence(BEGIN, END);
      int from = text.indexOf(BEGIN) + BEGIN.length();
      Files.writeString(page, text.substring(0, from) + table + text.substring(text.indexOf(END)));
    }
  }

  private List<CompletableFuture<Column>> startAll() throws IOException {
    Path ttl = Jvm.locationOf(TransmittableThreadLocal.class);
    Path openTelemetry = Path.of("target/deployments/opentelemetry-javaagent.jar").toAbsolutePath();
    Jvm plain = Run.jvmFor(jdk, catalogues).options("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    Jvm underTtl =
        plain.options("-javaagent:" + ttl + "=ttl.agent.disable.inheritable.for.thread.pool:true");
    Jvm underOpenTelemetry = OpenTelemetrySubject.underAgent(plain, openTelemetry);
    Jvm onAllExecutors = underOpenTelemetry.options(OpenTelemetrySubject.ALL_EXECUTORS);
    String jdkVersion = "JDK " + jdk.version();
    return List.of(
        column("Ambit", versionOf(Jvm.agentJar()), play(plain.withAgent(), AmbitOperations.class)),
        column(
            "OpenTelemetry agent",
            versionOf(openTelemetry),
            play(onAllExecutors, OpenTelemetrySubject.class),
            play(underOpenTelemetry, OpenTelemetrySubject.Wrapping.class)),
        column(
            "TTL agent",
            ttl.getParent().getFileName().toString(), // Its manifest has none.
            play(underTtl, TtlSubject.class),
            play(underTtl, TtlSubject.Wrapping.class)),
        column(
            "Micrometer",
            versionOf(Jvm.locationOf(ContextRegistry.class)),
            play(plain, MicrometerSubject.class),
            play(plain, MicrometerSubject.Wrapping.class)),
        column("`InheritableThreadLocal`", jdkVersion, play(plain, InheritableSubject.class)),
        column("`ScopedValue`", jdkVersion, play(plain, ScopedValueSubject.class)));
  }

  private static CompletableFuture<Column> column(
      String name, String version, CompletableFuture<List<Result>> played) {
    return column(name, version, played, played);
  }

  /** A user can choose whether to wrap each hand-off, so each scenario gets its better outcome. */
  private static CompletableFuture<Column> column(
      String name,
      String version,
      CompletableFuture<List<Result>> unwrapped,
      CompletableFuture<List<Result>> wrapped) {
    return unwrapped.thenCombine(
        wrapped,
        (without, with) -> new Column(name, version, without, betterOfEach(without, with)));
  }

  private static List<Result> betterOfEach(List<Result> first, List<Result> second) {
    BinaryOperator<Result> better = BinaryOperator.minBy(Comparator.comparing(Result::outcome));
    Map<String, Result> best = new LinkedHashMap<>();
    Stream.concat(first.stream(), second.stream())
        .forEach(result -> best.merge(Kinds.key(result), result, better));
    return List.copyOf(best.values());
  }

  private CompletableFuture<List<Result>> play(Jvm jvm, Class<? extends Subject> subject) {
    return CompletableFuture.supplyAsync(
        () -> {
          List<Result> results = playPatiently(jvm, subject);
          String name = subject.getName().substring(subject.getPackageName().length() + 1);
          try {
            Files.write(
                DETAILS.resolve(name.replace('$', '-') + ".txt"),
                results.stream().map(PeerComparison::describe).toList());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return results;
        },
        forks);
  }

  /** Plays again, with longer waits, what may have failed only because the machine is busy. */
  private List<Result> playPatiently(Jvm jvm, Class<? extends Subject> subject) {
    List<Result> results = playOnce(jvm, subject, catalogues, PATIENCE);
    List<String> timedOut =
        results.stream()
            .filter(it -> TIME_OUT.matcher(it.faults().toString()).find())
            .filter(it -> it.outcome() != Outcome.WRONG)
            .map(Result::catalogue)
            .toList();
    List<Catalogue> again = catalogues.stream().filter(it -> timedOut.contains(it.name())).toList();
    return again.isEmpty()
        ? results
        : betterOfEach(results, playOnce(jvm, subject, again, PATIENCE * 3));
  }

  private static List<Result> playOnce(
      Jvm jvm, Class<? extends Subject> subject, List<Catalogue> chosen, long patience) {
    Run run = Run.of(jvm.options("-Dpatience=" + patience), List.of(subject), chosen);
    run.process().requireSuccess();
    return run.results().stream().filter(Kinds::isCompared).map(Judge::review).toList();
  }

  private static String describe(Result result) {
    List<String> fields =
        List.of(
            result.outcome().name(),
            Kinds.of(result),
            result.catalogue(),
            result.scenario(),
            result.faults().stream().limit(3).toList().toString().replace('\n', ' '));
    return String.join("\t", fields);
  }

  private static String versionOf(Path jar) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      return file.getManifest()
          .getMainAttributes()
          .getValue(Attributes.Name.IMPLEMENTATION_VERSION);
    }
  }
}
