package dev.ambit.conformance.ambient;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import java.text.SimpleDateFormat;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The default time zone, under the agent. */
@SuppressWarnings({"JavaUtilDate", "deprecation", "JavaTimeDefaultTimeZone"})
class ZoneCases {
  private static final String OSLO = "Europe/Oslo";
  private static final String TOKYO = "Asia/Tokyo";
  private static final String CHICAGO = "America/Chicago";

  @BeforeEach
  @AfterEach
  void rootIsUtc() {
    set("UTC");
  }

  static void set(String id) {
    TimeZone.setDefault(TimeZone.getTimeZone(id));
  }

  static String zone() {
    return TimeZone.getDefault().getID();
  }

  @Test
  void aNewScopeKeepsWhatItsCreatorHad() {
    set(OSLO);
    Scope a = new Scope();
    set(TOKYO);
    assertThat(a.call(ZoneCases::zone)).isEqualTo(OSLO);
    assertThat(new Scope().call(ZoneCases::zone)).isEqualTo(TOKYO);
    a.run(() -> set(CHICAGO));
    Scope c = a.call(Scope::new);
    a.run(() -> set("UTC"));
    assertThat(c.call(ZoneCases::zone)).isEqualTo(CHICAGO);
    assertThat(zone()).isEqualTo(TOKYO);
  }

  @Test
  void aScopesThreadsShareItsZone() {
    new Scope()
        .run(
            () -> {
              set(TOKYO);
              String seen =
                  Threads.onNewThread(
                      () -> {
                        String before = zone();
                        set(OSLO);
                        return before;
                      });
              assertThat(seen).isEqualTo(TOKYO);
              assertThat(zone()).isEqualTo(OSLO);
            });
    assertThat(zone()).isEqualTo("UTC");
  }

  @Test
  void theDateAndTimeClassesFollow() {
    try (Scope.Entry entry = new Scope().enter()) {
      set(TOKYO);
      assertThat(ZoneId.systemDefault().getId()).isEqualTo(TOKYO);
      assertThat(Clock.systemDefaultZone().getZone().getId()).isEqualTo(TOKYO);
      assertThat(Calendar.getInstance().getTimeZone().getID()).isEqualTo(TOKYO);
      assertThat(new GregorianCalendar().getTimeZone().getID()).isEqualTo(TOKYO);
      assertThat(new Date(0).toString()).isEqualTo("Thu Jan 01 09:00:00 JST 1970");
      assertThat(new SimpleDateFormat("HH", Locale.US).format(new Date(0))).isEqualTo("09");
      assertThat(String.format(Locale.US, "%tH", 0L)).isEqualTo("09");
    }
    assertThat(new Date(0).toString()).isEqualTo("Thu Jan 01 00:00:00 UTC 1970");
  }

  @Test
  void theZoneIsCopiedInAndOut() {
    try (Scope.Entry entry = new Scope().enter()) {
      TimeZone given = TimeZone.getTimeZone(TOKYO);
      TimeZone.setDefault(given);
      given.setID("changed");
      TimeZone.getDefault().setID("changed");
      assertThat(zone()).isEqualTo(TOKYO);
    }
  }

  @Test
  void aDateIsEditedInTheZoneThatLastReadIt() {
    Date date = new Date(0);
    assertThat(date.getHours()).isZero();
    try (Scope.Entry entry = new Scope().enter()) {
      set(TOKYO);
      assertThat(date.getHours()).isEqualTo(9);
      date.setHours(10);
      assertThat(date.getHours()).isEqualTo(10);
    }
    assertThat(date.getTime()).isEqualTo(3_600_000);
  }

  @Test
  void scopesInDifferentZonesCanReadOneDate() {
    Date shared = new Date(0);
    Threads.togetherInScopes(
        4,
        (index, meet) -> {
          set("GMT+" + index);
          meet.run();
          for (int i = 0; i < 100_000; i++) {
            if (shared.getHours() != index
                || shared.getTimezoneOffset() != -60 * index
                || shared.getTime() != 0) {
              throw new AssertionError("A reader in GMT+" + index + " saw another's fields");
            }
          }
        });
    assertThat(shared.getTime()).isZero();
  }
}
