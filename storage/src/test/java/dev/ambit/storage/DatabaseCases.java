package dev.ambit.storage;

import static dev.ambit.storage.Booking.MOMENT;
import static dev.ambit.storage.Booking.WALL_CLOCK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Every place writes, and every place reads each row. The property {@code url} names the database.
 * The driver and Hibernate are in use before any scope sets a zone, as they are in a server.
 */
@SuppressWarnings("JavaUtilDate")
class DatabaseCases {
  private static final String URL = System.getProperty("url");

  private static Connection pooled;
  private static SessionFactory sessions;

  @BeforeAll
  static void connect() throws SQLException {
    pooled = DriverManager.getConnection(URL);
    sessions =
        new Configuration()
            .addAnnotatedClass(Booking.class)
            .setProperty("hibernate.connection.url", URL)
            .setProperty("hibernate.hbm2ddl.auto", "create")
            .buildSessionFactory();
  }

  @AfterAll
  static void disconnect() throws SQLException {
    sessions.close();
    pooled.close();
  }

  @Test
  void jdbcOnAPooledConnection() throws Exception {
    checkJdbc(pooled, pooled);
  }

  /** A driver tells its server the zone as it connects. */
  @Test
  void jdbcOnConnectionsThatScopesOpened() throws Exception {
    try (Connection writer = Place.TOKYO.call(() -> DriverManager.getConnection(URL));
        Connection reader = Place.NEW_YORK.call(() -> DriverManager.getConnection(URL))) {
      checkJdbc(writer, reader);
    }
  }

  static void checkJdbc(Connection writing, Connection reading) throws Exception {
    execute(
        writing,
        "create table times (id int, a timestamp, b timestamp, c date, d time, e timestamp,"
            + " f timestamp with time zone, g timestamp with time zone)");
    try {
      for (Place writer : Place.ALL) {
        int id = Place.ALL.indexOf(writer);
        assertThat(writer.call(() -> write(writing, id))).isOne();
        for (Place reader : Place.ALL) {
          assertThat(reader.call(() -> read(reading, id)))
              .as("written in %s and read in %s", writer, reader)
              .containsExactly(
                  Timestamp.from(MOMENT),
                  Timestamp.valueOf(WALL_CLOCK),
                  Date.valueOf("2026-07-01"),
                  Time.valueOf("02:30:00"),
                  WALL_CLOCK,
                  MOMENT,
                  MOMENT,
                  "2026-07-01 13:00:00");
        }
      }
    } finally {
      execute(writing, "drop table times");
    }
  }

  private static int write(Connection connection, int id) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("insert into times values (?, ?, ?, ?, ?, ?, ?, ?)")) {
      insert.setInt(1, id);
      insert.setTimestamp(2, Timestamp.from(MOMENT));
      insert.setObject(3, Timestamp.valueOf(WALL_CLOCK));
      insert.setDate(4, Date.valueOf("2026-07-01"));
      insert.setTime(5, Time.valueOf("02:30:00"));
      insert.setObject(6, WALL_CLOCK);
      insert.setObject(7, MOMENT.atOffset(ZoneOffset.UTC));
      insert.setTimestamp(8, Timestamp.from(MOMENT));
      return insert.executeUpdate();
    }
  }

  private static List<Object> read(Connection connection, int id) throws SQLException {
    try (Statement select = connection.createStatement();
        ResultSet row = select.executeQuery("select * from times where id = " + id)) {
      assertThat(row.next()).isTrue();
      return List.of(
          row.getTimestamp("a"),
          row.getObject("b"),
          row.getDate("c"),
          row.getTime("d"),
          row.getObject("e", LocalDateTime.class),
          row.getObject("f", OffsetDateTime.class).toInstant(),
          row.getTimestamp("g").toInstant(),
          row.getString("a").substring(0, 19));
    }
  }

  private static boolean execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql);
    }
  }

  @Test
  void aFailedStatementLeavesTheScopeItsZone() throws Exception {
    Place.TOKYO.call(
        () ->
            assertThatThrownBy(() -> execute(pooled, "nonsense")).isInstanceOf(SQLException.class));
  }

  @Test
  void hibernate() throws Exception {
    List<Object> stored = new ArrayList<>();
    for (Place writer : Place.ALL) {
      int id = Place.ALL.indexOf(writer);
      LocalDateTime before = LocalDateTime.now(ZoneId.of(Place.ROOT.zone()));
      inTransaction(
          writer,
          session -> {
            Booking booking = new Booking();
            booking.id = id;
            session.persist(booking);
            return booking;
          });
      for (Place reader : Place.ALL) {
        Booking read = inTransaction(reader, session -> session.find(Booking.class, id));
        assertThat(read.values())
            .as("written in %s and read in %s", writer, reader)
            .isEqualTo(new Booking().values());
        assertThat(read.created).isBetween(before.minusHours(2), before.plusHours(2));
        assertThat(read.zoneOfCallback).isEqualTo(Place.ROOT.zone());
        assertThat(inTransaction(reader, DatabaseCases::countMatching)).isEqualTo(id + 1);
      }
      stored.add(storedText(id));
    }
    assertThat(stored)
        .as("the root wrote the last row")
        .containsOnly(stored.get(stored.size() - 1));
  }

  private static long countMatching(Session session) {
    String query = "from Booking where wallClock = ?1 and moment = ?2 and localDay = ?3";
    return session
        .createSelectionQuery(query, Booking.class)
        .setParameter(1, WALL_CLOCK)
        .setParameter(2, MOMENT)
        .setParameter(3, WALL_CLOCK.toLocalDate())
        .getResultCount();
  }

  private static String storedText(int id) throws SQLException {
    String columns =
        "stamp, parsed, sqlDate, sqlTime, wallClock, localDay, timeOfDay, moment, converted";
    try (Statement select = pooled.createStatement();
        ResultSet row =
            select.executeQuery(
                "select concat_ws('|', " + columns + ") from Booking where id = " + id)) {
      assertThat(row.next()).isTrue();
      return row.getString(1);
    }
  }

  /** Also checks that the application's code inside the transaction formats for its user. */
  private static <T> T inTransaction(Place place, Function<Session, T> work) throws Exception {
    return place.call(
        () ->
            sessions.fromTransaction(
                session -> {
                  T result = work.apply(session);
                  assertThat(Place.seen()).isEqualTo(place);
                  session.doWork(connection -> assertThat(Place.seen()).isEqualTo(place));
                  return result;
                }));
  }
}
