package com.example.sample;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.springframework.stereotype.Component;

/** Keeps background work waiting until long after its response, when a later request opens it. */
@Component
class Gate {
  private final CompletableFuture<String> opening = new CompletableFuture<>();
  private final CountDownLatch open = new CountDownLatch(1);

  /**
   * One future for all requests. Its stages run on the thread of the request that opens the gate.
   */
  CompletableFuture<String> opening() {
    return opening;
  }

  void open() {
    opening.complete("open");
    open.countDown();
  }

  void await() {
    try {
      open.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted at the gate", e);
    }
  }
}
