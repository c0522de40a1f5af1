package dev.ambit.libraries.heavy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.DriverExecutionProfile;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.session.Request;
import com.datastax.oss.driver.api.core.tracker.RequestTracker;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.conformance.harness.Waits;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** Cassandra's driver, with a throttle, so that each request is sent by the end of the last. */
public final class CassandraCatalogue implements Catalogue {
  private interface Call {
    void make(CqlSession session, Probes tracked, Turn turn);
  }

  @Override
  public void addTo(Scenarios scenarios) {
    add(
        scenarios,
        "stages and subscribers",
        (session, tracked, turn) -> {
          Probe probe = turn.probe(4);
          session.executeAsync("select * from rows").thenRun(probe);
          session.executeAsync("select * from missing").exceptionally(it -> probe.pass(null));
          Flux.from(session.executeReactive("select * from rows"))
              .subscribe(row -> probe.run(), null, probe);
        });
    add(
        scenarios,
        "a request tracker",
        (session, tracked, turn) -> {
          for (String table : List.of("rows", "missing")) {
            session.executeAsync("select * from " + table + " -- " + tracked.name(turn.probe()));
          }
        });
  }

  private static void add(Scenarios scenarios, String name, Call call) {
    scenarios.add(
        name,
        stage -> {
          InetSocketAddress node = CassandraNode.start(stage);
          Probes tracked = new Probes();
          return Calls.overlapping(
              stage,
              () -> {
                CqlSession session = stage.closing(connect(node, tracked));
                return turn -> call.make(session, tracked, turn);
              });
        });
  }

  private static CqlSession connect(InetSocketAddress node, Probes tracked) {
    return CqlSession.builder()
        .addContactPoint(node)
        .withLocalDatacenter(CassandraNode.DATA_CENTER)
        .addRequestTracker(new Tracker(tracked))
        .withConfigLoader(
            DriverConfigLoader.programmaticBuilder()
                .withString(DefaultDriverOption.PROTOCOL_VERSION, "V4")
                .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                .withBoolean(DefaultDriverOption.METADATA_TOKEN_MAP_ENABLED, false)
                .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Waits.PATIENCE)
                .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                .withString(
                    DefaultDriverOption.REQUEST_THROTTLER_CLASS,
                    "ConcurrencyLimitingRequestThrottler")
                .withInt(DefaultDriverOption.REQUEST_THROTTLER_MAX_CONCURRENT_REQUESTS, 1)
                .withInt(DefaultDriverOption.REQUEST_THROTTLER_MAX_QUEUE_SIZE, 100)
                .build())
        .build();
  }

  /** Runs the probe that a query's comment names. */
  private record Tracker(Probes probes) implements RequestTracker {
    @Override
    public void onSuccess(
        Request request, long nanos, DriverExecutionProfile profile, Node node, String prefix) {
      see(request);
    }

    @Override
    public void onError(
        Request request,
        Throwable error,
        long nanos,
        DriverExecutionProfile profile,
        @Nullable Node node,
        String prefix) {
      see(request);
    }

    private void see(Request request) {
      Stream.of(((SimpleStatement) request).getQuery().split(" -- ", -1))
          .skip(1)
          .forEach(probes::run);
    }

    @Override
    public void close() {}
  }
}
