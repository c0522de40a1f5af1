package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what Ambit logs, and keeps it off the console. */
final class Warnings implements AutoCloseable {
  private final Logger logger = Logger.getLogger("dev.ambit");
  private final BlockingQueue<LogRecord> records = new LinkedBlockingQueue<>();

  Warnings() {
    logger.setFilter(record -> !records.add(record));
  }

  /** Waits for the next warning, and returns the message of its exception. */
  String nextCause() throws InterruptedException {
    LogRecord next = records.poll(60, TimeUnit.SECONDS);
    assertThat(next).as("a warning").isNotNull();
    return next.getThrown().getMessage();
  }

  @Override
  public void close() {
    logger.setFilter(null);
    assertThat(records).as("unexpected warnings").extracting(LogRecord::getThrown).isEmpty();
  }
}
