package dev.ambit.conformance.misfit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.ambit.conformance.harness.AmbitScopes;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Catalogues;
import dev.ambit.conformance.harness.Run;
import dev.ambit.testing.Jdk;
import dev.ambit.testing.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Takes rows out of the libraries' tables, and requires one warning and no wrong scope. The tables
 * are independent, so one JVM loses a row of each. {@code -DeveryRow} goes through them all, for
 * the catalogues of the module that runs it: this one, or {@code libraries} with {@code -Pheavy}.
 */
class LibraryRowsTest {
  /** A table, by how its classes' names begin, and the catalogues that play it. */
  private record Library(String classes, String catalogues) {}

  private static final List<Library> LIBRARIES =
      List.of(
          new Library("org/apache/(tomcat|coyote)/.*", "Tomcat"),
          new Library("org/eclipse/jetty/(?!ee9|ee11|client).*", "Jetty|LongPoll"),
          new Library("io/netty/.*", "Netty.*"),
          new Library("io/grpc/.*", "Grpc"),
          new Library("okhttp3/.*", "OkHttp"),
          new Library("org/apache/hc/.*", "ApacheHttp"),
          new Library("org/apache/kafka/.*", "Kafka"),
          new Library("com/zaxxer/.*", "Hikari"),
          new Library("reactor/core/(?!.*/ThreadPerTask).*", "Reactor(Virtual)?"),
          new Library("io/reactivex/rxjava3/(?!.*PublishAlt).*", "RxJava"),
          new Library("io/smallrye/.*", "Mutiny"),
          new Library("kotlinx?/.*", "Kotlin"),
          new Library("scala/.*", "Scala"),
          new Library("com/google/common/util/.*", "Guava"),
          new Library("com/google/common/cache/.*", "GuavaCache"),
          new Library("com/github/benmanes/.*", "Caffeine"),
          new Library("org/springframework/(core|scheduling)/.*", "SpringTask"),
          new Library("java/util/concurrent/SubmissionPublisher.*", "SubmissionPublisher"),
          new Library("java/util/concurrent/ScheduledThreadPool.*", "ScheduledPool"),
          new Library("java/util/(Timer|TaskQueue).*", "Timer"),
          new Library("jdk/internal/net/.*", "HttpClient"),
          new Library("sun/nio/.*", "AsyncChannel"),
          new Library("org/eclipse/jetty/client/.*", "JettyClient"),
          new Library("org/apache/http/impl/.*", "ApacheAsync"),
          new Library("org/asynchttpclient/.*", "AsyncHttpClient"),
          new Library("reactor/netty/.*", "ReactorNetty"),
          new Library("software/amazon/.*", "Aws"),
          new Library("io/vavr/.*", "Vavr"),
          new Library("org/apache/pekko/.*", "Pekko.*"),
          new Library("akka/(?!stream).*", "Akka"),
          new Library("cats/.*", "CatsEffect"),
          new Library("com/mongodb/.*", "Mongo"),
          new Library("com/rabbitmq/.*", "RabbitAmqp"),
          new Library("com/datastax/.*", "Cassandra"),
          new Library("reactor/pool/.*", "R2dbc"),
          new Library("org/redisson/.*", "Redisson"),
          new Library("com/hazelcast/.*", "Hazelcast"),
          new Library("org/apache/activemq/artemis/.*", "Artemis"),
          new Library("io/rsocket/.*", "Rsocket"));

  /** It runs on Netty, whose fences could hide its faults. */
  private static final List<Library> VERTX = List.of(new Library("io/vertx/.*", "Vertx"));

  @TempDir Path directory;

  @Test
  void librariesThatHaveRenamedAClass() throws IOException {
    List<String> rows =
        List.of(
            "scala/concurrent/impl/Promise$Transformation",
            "com/google/common/util/concurrent/AbstractFuture",
            "io/reactivex/rxjava3/internal/operators/single/SingleCache",
            "sun/nio/ch/AsynchronousFileChannelImpl",
            "java/util/TimerThread");
    requireSafe(new SabotagedAgent(directory), rows);
  }

  @TestFactory
  @EnabledIfSystemProperty(named = "everyRow", matches = ".*")
  Stream<DynamicNode> everyRowInTurn() throws IOException {
    SabotagedAgent agent = new SabotagedAgent(directory);
    List<Catalogue> all = Catalogues.selected();
    Jvm jvm = Run.jvmFor(Jdk.current(), all).options("-Dpatience=2");
    Run listing = Run.of(agent.listing(jvm), List.of(AmbitScopes.class), all);
    List<String> rows = SabotagedAgent.rowsIn(listing.process());
    return Stream.of(LIBRARIES, VERTX)
        .flatMap(
            libraries ->
                IntStream.iterate(0, turn -> turn + 1)
                    .mapToObj(turn -> rowOfEach(libraries, rows, turn))
                    .takeWhile(hidden -> !hidden.isEmpty()))
        .map(hidden -> dynamicTest(hidden.toString(), () -> requireSafe(agent, hidden)));
  }

  private static List<String> rowOfEach(List<Library> libraries, List<String> rows, int turn) {
    return libraries.stream()
        .filter(library -> !cataloguesOf(library).isEmpty())
        .flatMap(it -> rows.stream().filter(row -> row.matches(it.classes)).skip(turn).limit(1))
        .toList();
  }

  private static List<Catalogue> cataloguesOf(Library library) {
    return Catalogues.selected().stream()
        .filter(it -> it.name().matches(library.catalogues))
        .toList();
  }

  private static void requireSafe(SabotagedAgent agent, List<String> rows) {
    List<Catalogue> catalogues =
        Stream.concat(LIBRARIES.stream(), VERTX.stream())
            .filter(library -> rows.stream().anyMatch(row -> row.matches(library.classes)))
            .flatMap(library -> cataloguesOf(library).stream())
            .toList();
    Jvm jvm = Run.jvmFor(Jdk.current(), catalogues).options("-Dpatience=2");
    Run run = Run.of(agent.hiding(rows, jvm), List.of(AmbitScopes.class), catalogues);

    assertThat(Verdicts.wrongIn(run)).as("With %s gone", rows).isEmpty();
    assertThat(Verdicts.warningsIn(run.process().requireSuccess()))
        .as("With %s gone", rows)
        .hasSameSizeAs(rows)
        .allMatch(warning -> warning.contains("does not know this version"));
  }
}
