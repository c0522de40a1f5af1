package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.testing.Daemons;
import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.postgresql.PostgresqlConnectionConfiguration;
import io.r2dbc.postgresql.PostgresqlConnectionFactory;
import io.r2dbc.postgresql.api.PostgresqlConnection;
import io.r2dbc.spi.Connection;
import java.io.IOException;
import reactor.core.publisher.Flux;

/** R2DBC's driver for PostgreSQL and its pool, on a real server. */
public final class R2dbcCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "queries wait for the pool's one connection",
        stage -> {
          PostgresqlConnectionFactory server = server();
          return Calls.overlapping(
              stage,
              () -> {
                ConnectionPool pool =
                    new ConnectionPool(
                        ConnectionPoolConfiguration.builder(server)
                            .initialSize(1)
                            .maxSize(1)
                            .build());
                stage.atEnd(pool::dispose);
                return turn -> {
                  Probe probe = turn.probe(8);
                  Flux.usingWhen(
                          pool.create(), it -> query(probe.pass(it), probe), Connection::close)
                      .subscribe(row -> probe.run(), null, probe);
                };
              });
        });
    scenarios.add(
        "queries share a connection, and some fail",
        stage -> {
          PostgresqlConnectionFactory server = server();
          return Calls.overlapping(
              stage,
              () -> {
                PostgresqlConnection connection = connect(stage, server);
                return turn -> {
                  Probe probe = turn.probe(8);
                  query(connection, probe).subscribe(row -> probe.run(), null, probe);
                  connection
                      .createStatement("select 1 / 0")
                      .execute()
                      .flatMap(result -> result.getRowsUpdated())
                      .subscribe(null, failure -> probe.run());
                };
              });
        });
  }

  private static Flux<String> query(Connection connection, Probe probe) {
    return Flux.from(
            connection.createStatement("select generate_series(1, $1)").bind(0, 3).execute())
        .flatMap(result -> result.map((row, columns) -> probe.pass("row")));
  }

  private static PostgresqlConnection connect(Stage stage, PostgresqlConnectionFactory server) {
    PostgresqlConnection connection = Waits.await(server.create().toFuture());
    stage.atEnd(() -> connection.close().block(Waits.PATIENCE));
    return connection;
  }

  private static PostgresqlConnectionFactory server() throws IOException {
    return new PostgresqlConnectionFactory(
        PostgresqlConnectionConfiguration.builder()
            .host(Loopback.HOST)
            .port(Servers.port("postgres", Daemons::postgres))
            .database("postgres")
            .username("test")
            .build());
  }
}
