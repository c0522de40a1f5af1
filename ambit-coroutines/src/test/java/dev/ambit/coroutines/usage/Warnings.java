package dev.ambit.coroutines.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Collects what Ambit logs, and keeps it off the console. */
final class Warnings extends Handler implements AutoCloseable {
  private final Logger logger = Logger.getLogger("dev.ambit");
  private final BlockingQueue<LogRecord> records = new LinkedBlockingQueue<>();

  Warnings() {
    logger.setUseParentHandlers(false);
    logger.addHandler(this);
  }

  /** Waits for the next warning, and returns the message of its exception. */
  String nextCause() throws InterruptedException {
    LogRecord next = records.poll(60, TimeUnit.SECONDS);
    assertThat(next).as("a warning").isNotNull();
    return next.getThrown().getMessage();
  }

  @Override
  public void publish(LogRecord record) {
    records.add(record);
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
    logger.setUseParentHandlers(true);
    assertThat(records).as("unexpected warnings").extracting(LogRecord::getThrown).isEmpty();
  }
}
