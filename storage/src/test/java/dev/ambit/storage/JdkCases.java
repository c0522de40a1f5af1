package dev.ambit.storage;

import static dev.ambit.storage.Booking.MOMENT;
import static dev.ambit.storage.Booking.WALL_CLOCK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Time;
import java.sql.Timestamp;
import java.text.SimpleDateFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** JDBC's types, thread-local values, and where the process's defaults stop. */
@SuppressWarnings({"JavaUtilDate", "deprecation", "ThreadLocalUsage"})
class JdkCases {
  private static List<Object> jdbcValues() {
    Timestamp edited = new Timestamp(MOMENT.toEpochMilli()) {};
    edited.setHours(3);
    return List.of(
        Timestamp.valueOf(WALL_CLOCK).getTime(),
        Timestamp.valueOf("2026-07-01 00:00:00").getTime(),
        Timestamp.from(MOMENT).toLocalDateTime(),
        Timestamp.from(MOMENT).toString(),
        Timestamp.from(MOMENT).getTimezoneOffset(),
        Date.valueOf(WALL_CLOCK.toLocalDate()).getTime(),
        new Date(MOMENT.toEpochMilli()).toLocalDate(),
        Time.valueOf("02:30:00").getTime(),
        new Time(0).toString(),
        edited.getTime());
  }

  @Test
  void jdbcsTypesAreTheSameEverywhere() throws Exception {
    for (Place place : Place.ALL) {
      assertThat(place.call(JdkCases::jdbcValues)).isEqualTo(jdbcValues());
    }
  }

  @Test
  void formattingOneFollowsTheScope() throws Exception {
    Timestamp stamp = Timestamp.from(MOMENT);
    assertThat(Place.TOKYO.call(() -> new SimpleDateFormat("MMMM HH").format(stamp)))
        .isEqualTo("Juli 21");
    assertThat(Place.TOKYO.call(() -> java.util.Date.from(MOMENT).getHours())).isEqualTo(21);
  }

  @Test
  void aThreadLocalsInitialValueIsForEveryone() throws Exception {
    ThreadLocal<SimpleDateFormat> format =
        ThreadLocal.withInitial(() -> new SimpleDateFormat("MMMM HH"));
    for (Place place : Place.ALL) {
      assertThat(place.call(() -> format.get().format(Timestamp.from(MOMENT))))
          .isEqualTo("July 13");
    }
  }

  @Test
  void aScopeLocalsInitialValueIsForItsScope() throws Exception {
    ScopeLocal<Place> own = ScopeLocal.withInitial(Place::seen);
    for (Place place : Place.ALL) {
      assertThat(place.<Place>call(own::get)).isEqualTo(place);
    }
  }

  @Test
  void storingCodeStaysInItsScopeAndAScopeThatItEntersHasItsOwnZone() throws Exception {
    Scope other = Place.NEW_YORK.call(Scope::getCurrent);
    ThreadLocal<List<Object>> probe =
        ThreadLocal.withInitial(
            () -> List.of(Scope.getCurrent(), other.call(Place::seen), Place.seen()));
    Place.TOKYO.call(
        () ->
            assertThat(probe.get())
                .containsExactly(Scope.getCurrent(), Place.NEW_YORK, Place.ROOT));
  }

  /** Has the shape of any mapper's handler for a column's type. */
  public static final class Handler {
    public Place bind(PreparedStatement statement, int index) {
      return Place.seen();
    }

    public Place read(ResultSet row, int index) {
      return Place.seen();
    }

    public Place describe() {
      return Place.seen();
    }
  }

  /** May format for its user. */
  public static final class RowMapper {
    public Place map(ResultSet row, int number) {
      return Place.seen();
    }
  }

  @Test
  void aTypeHandlerStoresAndARowMapperPresents() throws Exception {
    assertThat(Place.TOKYO.call(() -> new Handler().bind(null, 1))).isEqualTo(Place.ROOT);
    assertThat(Place.TOKYO.call(() -> new Handler().read(null, 1))).isEqualTo(Place.ROOT);
    assertThat(Place.TOKYO.call(new Handler()::describe)).isEqualTo(Place.TOKYO);
    assertThat(Place.TOKYO.call(() -> new RowMapper().map(null, 1))).isEqualTo(Place.TOKYO);
  }
}
