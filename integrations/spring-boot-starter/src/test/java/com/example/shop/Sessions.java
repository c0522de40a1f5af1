package com.example.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpSession;
import jakarta.servlet.http.HttpSessionAttributeListener;
import jakarta.servlet.http.HttpSessionBindingEvent;
import jakarta.servlet.http.HttpSessionEvent;
import jakarta.servlet.http.HttpSessionListener;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.session.Session;
import org.springframework.session.SessionRepository;
import org.springframework.session.jdbc.JdbcIndexedSessionRepository;
import org.springframework.transaction.support.TransactionTemplate;

/** Tells what the two session stores hold, and what the container's listeners have heard. */
public class Sessions implements HttpSessionListener, HttpSessionAttributeListener {
  final SessionRepository<? extends Session> database = newDatabase();

  private final Set<HttpSession> inMemory = ConcurrentHashMap.newKeySet();
  private final Queue<String> events = new ConcurrentLinkedQueue<>();

  /** Returns Spring Session's JDBC store, on a new database. */
  public static SessionRepository<? extends Session> newDatabase() {
    DataSource source = JdbcConnectionPool.create("jdbc:h2:mem:" + UUID.randomUUID(), "", "");
    new ResourceDatabasePopulator(
            new ClassPathResource("org/springframework/session/jdbc/schema-h2.sql"))
        .execute(source);
    return new JdbcIndexedSessionRepository(
        new JdbcTemplate(source),
        new TransactionTemplate(new DataSourceTransactionManager(source)));
  }

  String describeStored(String cookie) {
    Session session = database.findById(new String(Base64.getDecoder().decode(cookie), UTF_8));
    return session == null ? "none" : describe(session.getAttributeNames(), session::getAttribute);
  }

  String describeInMemory(String cookie) {
    return inMemory.stream()
        .filter(session -> cookie.startsWith(session.getId()))
        .map(
            session ->
                describe(Collections.list(session.getAttributeNames()), session::getAttribute))
        .findFirst()
        .orElse("none");
  }

  private static String describe(Collection<String> names, Function<String, Object> values) {
    return names.stream()
        .sorted()
        .map(
            name ->
                values.apply(name) instanceof SecurityContext context
                    ? Steps.describe(context)
                    : name + "=" + values.apply(name))
        .toList()
        .toString();
  }

  List<String> takeEvents() {
    List<String> heard = events.stream().sorted().toList();
    events.clear();
    return heard;
  }

  @Override
  public void sessionCreated(HttpSessionEvent event) {
    inMemory.add(event.getSession());
    events.add("created");
  }

  @Override
  public void sessionDestroyed(HttpSessionEvent event) {
    inMemory.remove(event.getSession());
    events.add("destroyed");
  }

  @Override
  public void attributeAdded(HttpSessionBindingEvent event) {
    events.add("added " + event.getName());
  }

  @Override
  public void attributeReplaced(HttpSessionBindingEvent event) {
    events.add("replaced " + event.getName());
  }

  @Override
  public void attributeRemoved(HttpSessionBindingEvent event) {
    events.add("removed " + event.getName());
  }
}
