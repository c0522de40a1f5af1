package dev.ambit.demo;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.ambit.ScopeLocal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A HikariCP pool on an in-memory H2 database. Each operation borrows at most one connection, and
 * no code here or in the handlers closes it. What an operation does not commit is rolled back.
 */
final class Database implements AutoCloseable {
  private final HikariDataSource pool;
  private final AtomicInteger borrowed = new AtomicInteger();
  private final ScopeLocal<Connection> connection = ScopeLocal.closing(this::borrow);

  Database(int connections) throws SQLException {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID());
    config.setMaximumPoolSize(connections);
    config.setConnectionTimeout(120_000);
    config.setAutoCommit(false);
    pool = new HikariDataSource(config);
    try (Connection setUp = pool.getConnection();
        var statement = setUp.createStatement()) {
      statement.execute("CREATE TABLE visit (name VARCHAR, later VARCHAR)");
      statement.execute("CREATE INDEX ON visit (later)");
      statement.execute("CREATE TABLE basket (name VARCHAR, item VARCHAR)");
    }
  }

  private Connection borrow() throws SQLException {
    Connection lent = pool.getConnection();
    borrowed.incrementAndGet();
    return lent;
  }

  /** Returns the current operation's connection. The first call may wait for the pool. */
  Connection connection() {
    return requireNonNull(connection.get());
  }

  /** Runs a statement on the current operation's connection. */
  void update(String sql, String... values) throws SQLException {
    try (PreparedStatement statement = connection().prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setString(i + 1, values[i]);
      }
      statement.executeUpdate();
    }
  }

  /** Runs a query on the current operation's connection. The caller closes the result. */
  ResultSet query(String sql) throws SQLException {
    PreparedStatement statement = connection().prepareStatement(sql);
    statement.closeOnCompletion();
    return statement.executeQuery();
  }

  /** Returns how often an operation has borrowed a connection. */
  int borrowed() {
    return borrowed.get();
  }

  HikariPoolMXBean poolState() {
    return pool.getHikariPoolMXBean();
  }

  @Override
  public void close() {
    pool.close();
  }
}
