package com.example.tenants;

import java.text.SimpleDateFormat;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Queries that answer with the name of the database that they reached. */
@Service
class Orders {
  private static final Logger LOG = LoggerFactory.getLogger(Orders.class);

  // Two thread locals that must not follow a request.
  private static final ThreadLocal<SimpleDateFormat> CLOCK =
      ThreadLocal.withInitial(() -> new SimpleDateFormat("HH:mm:ss"));
  private static final ThreadLocal<@Nullable StringBuilder> LINE = new ThreadLocal<>();

  private final JdbcTemplate jdbc;

  Orders(DataSource databases) {
    jdbc = new JdbcTemplate(databases);
  }

  public String query() {
    String owner = jdbc.queryForObject("select name from owner", String.class);
    LOG.debug(
        "{}",
        line().append(CLOCK.get().format(System.currentTimeMillis())).append(' ').append(owner));
    return String.valueOf(owner);
  }

  @Async
  public CompletableFuture<String> queryLater() {
    return CompletableFuture.completedFuture(query());
  }

  private static StringBuilder line() {
    StringBuilder line = LINE.get();
    if (line == null) {
      line = new StringBuilder();
      LINE.set(line);
    }
    line.setLength(0);
    return line;
  }
}
