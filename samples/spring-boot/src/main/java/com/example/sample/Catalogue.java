package com.example.sample;

import jakarta.annotation.PreDestroy;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.springframework.context.annotation.Lazy;
import org.springframework.stereotype.Component;

/** A lazy singleton with a worker loop of its own, which some request is the first to need. */
@Component
@Lazy
class Catalogue {
  private final BlockingQueue<Runnable> work = new LinkedBlockingQueue<>();
  private final Thread worker = new Thread(this::serve, "catalogue");

  Catalogue(Witness witness) {
    witness.record("catalogue", "constructor");
    work.add(() -> witness.record("catalogue", "worker"));
    worker.start();
  }

  private void serve() {
    try {
      while (true) {
        work.take().run();
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  @PreDestroy
  void stop() {
    worker.interrupt();
  }
}
