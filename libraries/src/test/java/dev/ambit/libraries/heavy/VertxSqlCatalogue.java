package dev.ambit.libraries.heavy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.libraries.Loopback;
import dev.ambit.testing.Daemons;
import io.vertx.core.Vertx;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;

/** The reactive SQL client of Vert.x and Quarkus, on a real PostgreSQL, with one connection. */
public final class VertxSqlCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a query and a transaction",
        stage -> {
          PgConnectOptions server =
              new PgConnectOptions()
                  .setHost(Loopback.HOST)
                  .setPort(Servers.port("postgres", Daemons::postgres))
                  .setDatabase("postgres")
                  .setUser("test");
          return Calls.overlapping(
              stage,
              () -> {
                Vertx vertx = Vertx.vertx();
                stage.atEnd(vertx::close);
                Pool pool = Pool.pool(vertx, server, new PoolOptions().setMaxSize(1));
                return turn -> {
                  Probe probe = turn.probe(4);
                  pool.query("select 1").execute().onSuccess(rows -> probe.run());
                  pool.withTransaction(
                          it -> probe.pass(it).query("select 1").execute().map(probe::pass))
                      .onSuccess(rows -> probe.run());
                };
              });
        });
  }
}
