package dev.ambit.storage;

import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Convert;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.PrePersist;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import org.hibernate.annotations.CreationTimestamp;

/** An entity with a column of each kind of date and time. */
@Entity
@SuppressWarnings({"JavaUtilDate", "JavaTimeDefaultTimeZone"})
public class Booking {
  static final Instant MOMENT = Instant.parse("2026-07-01T12:00:00Z");

  /** New York's clocks skip this time. */
  static final LocalDateTime WALL_CLOCK = LocalDateTime.parse("2026-03-08T02:30:00");

  @Id int id;
  Timestamp stamp = Timestamp.from(MOMENT);
  Timestamp parsed = Timestamp.valueOf(WALL_CLOCK);
  Date sqlDate = Date.valueOf("2026-07-01");
  Time sqlTime = Time.valueOf("02:30:00");
  LocalDateTime wallClock = WALL_CLOCK;
  LocalDate localDay = WALL_CLOCK.toLocalDate();
  LocalTime timeOfDay = WALL_CLOCK.toLocalTime();
  Instant moment = MOMENT;

  @Convert(converter = AsMillis.class)
  LocalDateTime converted = WALL_CLOCK;

  @CreationTimestamp LocalDateTime created;
  String zoneOfCallback;

  @PrePersist
  void stampZone() {
    zoneOfCallback = ZoneId.systemDefault().getId();
  }

  List<Object> values() {
    return List.of(
        stamp, parsed, sqlDate, sqlTime, wallClock, localDay, timeOfDay, moment, converted);
  }

  /** An application's converter, which knows nothing of scopes. */
  public static class AsMillis implements AttributeConverter<LocalDateTime, Long> {
    @Override
    public Long convertToDatabaseColumn(LocalDateTime time) {
      return time.atZone(ZoneId.systemDefault()).toInstant().toEpochMilli();
    }

    @Override
    public LocalDateTime convertToEntityAttribute(Long millis) {
      return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneId.systemDefault());
    }
  }
}
