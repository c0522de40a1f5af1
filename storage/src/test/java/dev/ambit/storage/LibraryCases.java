package dev.ambit.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.ibm.icu.util.ULocale;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Date;
import java.util.HashSet;
import java.util.Set;
import org.joda.time.DateTimeZone;
import org.junit.jupiter.api.Test;

/** Libraries that keep the default zone. A scope is the first to use each. */
@SuppressWarnings("JavaUtilDate")
class LibraryCases {
  @Test
  void jodaTime() throws Exception {
    for (Place place : Place.ALL) {
      assertThat(place.call(DateTimeZone::getDefault).getID()).isEqualTo(Place.ROOT.zone());
    }
  }

  @Test
  void icuKeepsTheProcessesZoneAndAsksForTheLocaleEachTime() throws Exception {
    for (Place place : Place.ALL) {
      assertThat(place.call(com.ibm.icu.util.TimeZone::getDefault).getID())
          .isEqualTo(Place.ROOT.zone());
      assertThat(place.call(ULocale::getDefault).getLanguage())
          .isEqualTo(place.locale().getLanguage());
    }
  }

  @Test
  void aSharedGson() throws Exception {
    Gson gson = Place.TOKYO.call(Gson::new);
    Object[] values = {Date.from(Booking.MOMENT), java.sql.Date.valueOf("2026-07-01")};
    Set<String> written = new HashSet<>();
    for (Place place : Place.ALL) {
      written.add(place.call(() -> gson.toJson(values)));
    }
    assertThat(written).containsExactly(new Gson().toJson(values));
    assertThat(gson.toJson(values)).contains("Jul 1, 2026", " 1:00:00");
  }

  @Test
  void aDriverThatAScopeLoads() throws Exception {
    try (Connection connection =
        Place.TOKYO.call(() -> DriverManager.getConnection("jdbc:hsqldb:mem:test"))) {
      DatabaseCases.checkJdbc(connection, connection);
    }
  }
}
