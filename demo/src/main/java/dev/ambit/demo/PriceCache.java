package dev.ambit.demo;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * One cached future that all waiting users share. It stands for a slow look-up, which finishes when
 * enough users wait or after a delay, so their stages run on another user's thread or on a timer's.
 */
final class PriceCache {
  static final double PRICE = 1234.5;

  private final int batch;
  private final Duration delay;

  // Guarded by this.
  private CompletableFuture<Double> price = CompletableFuture.completedFuture(PRICE);
  private int waiting;
  private int mostWaiting;

  PriceCache(int batch, Duration delay) {
    this.batch = batch;
    this.delay = delay;
  }

  synchronized <T> CompletableFuture<T> withPrice(Function<Double, T> use) {
    if (price.isDone()) {
      price =
          new CompletableFuture<Double>()
              .completeOnTimeout(PRICE, delay.toNanos(), TimeUnit.NANOSECONDS);
      waiting = 0;
    }
    CompletableFuture<T> result = price.thenApply(use);
    mostWaiting = Math.max(mostWaiting, ++waiting);
    if (waiting == batch) {
      price.complete(PRICE);
    }
    return result;
  }

  /** Returns the most users that have shared one future. */
  synchronized int mostWaiting() {
    return mostWaiting;
  }
}
