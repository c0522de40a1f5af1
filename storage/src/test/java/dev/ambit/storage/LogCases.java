package dev.ambit.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.apache.logging.log4j.core.impl.Log4jLogEvent;
import org.apache.logging.log4j.core.pattern.DatePatternConverter;
import org.junit.jupiter.api.Test;

/** A log has one zone and one language, whoever sets it up and whoever writes to it. */
class LogCases {
  private static final long MILLIS = Booking.MOMENT.toEpochMilli();

  private static void assertEverywhere(Callable<String> line, String... parts) throws Exception {
    for (Place place : Place.ALL) {
      assertThat(place.call(line)).as("in %s", place).contains(parts);
    }
  }

  private static LogRecord record() {
    LogRecord record = new LogRecord(Level.WARNING, "paid {0}");
    record.setParameters(new Object[] {9.5});
    record.setInstant(Booking.MOMENT);
    return record;
  }

  private static String logged(Formatter formatter) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    StreamHandler handler = new StreamHandler(out, formatter);
    Logger logger = Logger.getAnonymousLogger();
    logger.setUseParentHandlers(false);
    logger.addHandler(handler);
    logger.log(record());
    handler.flush();
    return out.toString(UTF_8);
  }

  @Test
  void theJdksLog() throws Exception {
    String[] parts = {"Jul 01, 2026 1:00:00", "WARNING: paid 9.5"};
    assertEverywhere(() -> logged(new SimpleFormatter()), parts);
    assertEverywhere(() -> new SimpleFormatter().format(record()), parts);
  }

  @Test
  void anApplicationsFormatter() throws Exception {
    Formatter own =
        new Formatter() {
          @Override
          public String format(LogRecord record) {
            return String.format("%tB %<tH", record.getMillis());
          }
        };
    assertEverywhere(() -> logged(own), "July 13");
    assertEverywhere(() -> own.format(record()), "July 13");
  }

  @Test
  void logback() throws Exception {
    LoggerContext context = new LoggerContext();
    PatternLayout layout = new PatternLayout();
    layout.setContext(context);
    layout.setPattern("%d{MMMM HH}");
    Place.TOKYO.call(
        () -> {
          layout.start();
          return null;
        });
    List<Place> seen = new ArrayList<>();
    AppenderBase<ILoggingEvent> own =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            seen.add(Place.seen());
          }
        };
    own.start();
    assertEverywhere(
        () -> {
          LoggingEvent event = new LoggingEvent();
          event.setInstant(Booking.MOMENT.plusMillis(seen.size()));
          own.doAppend(event);
          return layout.doLayout(event);
        },
        "July 13");
    assertThat(seen).containsOnly(Place.ROOT);
  }

  @Test
  void log4j() throws Exception {
    assertEverywhere(
        () -> {
          StringBuilder line = new StringBuilder();
          DatePatternConverter.newInstance(new String[] {"MMMM HH"})
              .format(Log4jLogEvent.newBuilder().setTimeMillis(MILLIS).build(), line);
          return line.toString();
        },
        "July 13");
  }
}
