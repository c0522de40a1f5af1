package dev.ambit.web;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Aborts a request's operation once nobody is left to answer.
 *
 * <p>A container reports a timeout, and a client that has gone when it next reads or writes. Until
 * the response is committed there is nothing to write, so {@link Hangups} looks at the socket. It
 * stops then, because a client that has its whole answer may leave while the servlet carries on.
 */
final class Abandonment {
  private final Exchange exchange;
  private final Runnable check = this::check;

  /** Only the watchdog's thread touches it. */
  private @Nullable SocketChannel socket;

  Abandonment(Exchange exchange) {
    this.exchange = exchange;
  }

  void startWatching() {
    Watchdog.add(check);
  }

  void stopWatching() {
    Watchdog.remove(check);
  }

  private void check() {
    try {
      if (socket == null && awaitsResponse()) {
        socket = exchange.container.socketOf(exchange.request);
      }
    } catch (ReflectiveOperationException | RuntimeException otherVersionOrRecycled) {
      socket = null;
    }
    if (socket == null || !awaitsResponse()) {
      stopWatching();
    } else {
      Watchdog.HANGUPS.ask(socket, this::hungUp);
    }
  }

  private boolean awaitsResponse() {
    try {
      return !exchange.response.isCommitted()
          && exchange.hasItsRequest()
          && !exchange.work.isFinished();
    } catch (RuntimeException recycled) {
      return false;
    }
  }

  /**
   * The servlet may be waiting for a task that will now never run, so its thread is interrupted.
   * That is safe only here: on a live connection it would make Tomcat fail the response.
   */
  private void hungUp() {
    stopWatching();
    if (awaitsResponse()) {
      exchange.work.abandon();
    }
  }

  /** Aborts if a failure that the container reports is one of the connection. */
  void failed(@Nullable Throwable failure) {
    if (failure != null
        && Refusal.causesOf(failure).stream().anyMatch(IOException.class::isInstance)) {
      abort();
    }
  }

  void abort() {
    if (!exchange.work.isFinished()) {
      exchange.work.operation.abort();
    }
  }
}
