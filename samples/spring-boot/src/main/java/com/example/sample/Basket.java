package com.example.sample;

import jakarta.annotation.PreDestroy;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.stereotype.Component;
import org.springframework.web.context.annotation.RequestScope;

/** A request bean that background tasks race to make, and that must be destroyed after them. */
@Component
@RequestScope
class Basket {
  static final AtomicInteger MADE = new AtomicInteger();
  static final AtomicInteger DESTROYED = new AtomicInteger();

  private final int number = MADE.incrementAndGet();
  private volatile boolean destroyed;

  int number() {
    if (destroyed) {
      throw new IllegalStateException("Basket " + number + " was used after it was destroyed");
    }
    return number;
  }

  @PreDestroy
  void destroy() {
    destroyed = true;
    DESTROYED.incrementAndGet();
  }
}
