package dev.ambit.conformance.servers;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.ambit.conformance.harness.Probe;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;

/** HikariCP. */
public final class HikariCatalogue implements OlderServers {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "a pool that starts, grows and evicts inside operations",
        stage -> {
          AtomicReference<Probe> opening = new AtomicReference<>();
          HikariDataSource pool = stage.closing(new HikariDataSource());
          pool.setDataSource(database(opening));
          pool.setMinimumIdle(0);
          pool.setLeakDetectionThreshold(600_000);
          return turn -> {
            opening.set(turn.rootProbe());
            try (Connection first = pool.getConnection();
                Connection second = pool.getConnection()) {
              assertThat(first.isValid(0)).isTrue();
              pool.evictConnection(second);
            }
          };
        });
  }

  private static DataSource database(AtomicReference<Probe> opening) {
    return (DataSource)
        Proxy.newProxyInstance(
            DataSource.class.getClassLoader(),
            new Class<?>[] {DataSource.class},
            (proxy, method, arguments) ->
                method.getName().equals("getConnection")
                    ? opening.get().pass(DriverManager.getConnection("jdbc:h2:mem:pool"))
                    : (Object) 0);
  }
}
