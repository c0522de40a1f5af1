package dev.ambit.benchmarks.harness;

import static dev.ambit.benchmarks.harness.Subject.OPERATION;
import static dev.ambit.benchmarks.harness.Subject.PLAIN;

import dev.ambit.benchmarks.Hello;
import dev.ambit.benchmarks.harness.Player.Turn;
import dev.ambit.benchmarks.harness.Table.Row;
import dev.ambit.benchmarks.servers.BootService;
import dev.ambit.benchmarks.servers.GrpcService;
import dev.ambit.benchmarks.servers.JdkService;
import dev.ambit.benchmarks.servers.VertxService;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** The tables of whole programs: their throughput, and their start. */
final class ServiceTables {
  private static final int ROUNDS = 16;
  private static final Subject STARTER = OPERATION.with(Jars.STARTER, Jars.AMBIT_LOGGING);
  private static final Subject ADAPTER = OPERATION.with(Jars.ADAPTERS, Jars.AMBIT_LOGGING);
  private static final Subject LOGGING = PLAIN.with(Jars.LOGGING);
  private static final Subject BOOT = LOGGING.with(Jars.BOOT);
  private static final Subject MVC = BOOT.with(Jars.MVC);

  private ServiceTables() {}

  static Table servers() {
    return new Table(
        "servers",
        List.of(
            "Server",
            "Requests a second, without Ambit",
            "With Ambit, % of that",
            "CPU for a request, µs",
            "Ambit adds, µs",
            "Bytes for a request",
            "Ambit adds, bytes"),
        List.of(
            server("mvc", "Spring Boot MVC", 5, BootService.class, MVC, STARTER),
            server(
                "security",
                "MVC with Security",
                3,
                BootService.class,
                MVC.with(Jars.SECURITY),
                STARTER),
            server(
                "webflux",
                "Spring Boot WebFlux",
                3,
                BootService.class,
                BOOT.with(Jars.WEBFLUX),
                STARTER),
            server("grpc", "gRPC", 3, GrpcService.class, LOGGING.with(Jars.GRPC), ADAPTER),
            server("vertx", "Vert.x Web", 3, VertxService.class, LOGGING.with(Jars.VERTX), ADAPTER),
            server("jdk", "The JDK's `HttpServer`", 3, JdkService.class, LOGGING, ADAPTER)));
  }

  private static Row server(
      String name, String label, int jvms, Class<?> service, Subject all, Subject ambit) {
    return new Row(
        name,
        label,
        smoke -> {
          Match match =
              Match.play(
                  List.of(PLAIN, ambit),
                  smoke ? 1 : Integer.getInteger("jvms", jvms),
                  smoke ? 1 : ROUNDS,
                  subject -> new ServerPlayer(subject.with(all), service, smoke));
          Series cpu = match.series(PLAIN, Turn::cpuNanos);
          Series bytes = match.series(PLAIN, Turn::bytes);
          return List.of(
              mean("%,.0f", match.series(PLAIN, turn -> 1e9 / turn.nanos())),
              match.nanos(PLAIN).over(match.nanos(ambit)).estimate().times(100),
              mean("%.1f", match.series(PLAIN, turn -> turn.cpuNanos() / 1e3)),
              match.series(ambit, Turn::cpuNanos).minus(cpu).estimate().times(1e-3).signed(),
              mean("%,.0f", bytes),
              mean("%+,.0f", match.series(ambit, Turn::bytes).minus(bytes)));
        });
  }

  private static String mean(String format, Series series) {
    return String.format(Locale.ROOT, format, series.estimate().mean());
  }

  static Table startup() {
    return new Table(
        "startup",
        List.of(
            "Program",
            "No agent",
            "Ambit",
            "Ambit adds, %",
            "TTL agent",
            "Ambit's share of that, %"),
        List.of(
            new Row("task", "One pooled task in a scope", ServiceTables::firstTask),
            new Row("boot", "The MVC service, with the starter", ServiceTables::bootsStart)));
  }

  private static List<?> firstTask(boolean smoke) throws IOException, InterruptedException {
    Match match = launch(smoke, 5, Hello.class, PLAIN, Subject.SCOPE, PLAIN, Subject.TTL_AGENT);
    Series ambit = added(match, Subject.SCOPE);
    Series ttl = added(match, Subject.TTL_AGENT);
    return List.of(
        millis(match.nanos(PLAIN)),
        millis(ambit).signed(),
        "",
        millis(ttl).signed(),
        ambit.percentOf(ttl));
  }

  private static List<?> bootsStart(boolean smoke) throws IOException, InterruptedException {
    Match match = launch(smoke, 2, BootService.class, MVC, PLAIN, STARTER);
    Series ambit = added(match, STARTER);
    return List.of(
        millis(match.nanos(PLAIN)),
        millis(ambit).signed(),
        ambit.over(match.nanos(PLAIN)).estimate().times(100).signed(),
        "",
        "");
  }

  /** Every launch is a new JVM, so the players are only groups of launches. */
  private static Match launch(
      boolean smoke, int rounds, Class<?> main, Subject all, Subject... subjects)
      throws IOException, InterruptedException {
    return Match.play(
        List.of(subjects),
        smoke ? 1 : 5,
        smoke ? 1 : rounds,
        subject -> new LaunchPlayer(subject.with(all).command(main)));
  }

  private static Series added(Match match, Subject subject) {
    return match.nanos(subject).minus(match.nanos(PLAIN));
  }

  private static Estimate millis(Series nanos) {
    return nanos.estimate().times(1e-6);
  }
}
