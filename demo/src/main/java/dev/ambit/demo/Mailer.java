package dev.ambit.demo;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A hand-written worker: one plain thread, which the first request that needs it starts, and which
 * then serves them all. It knows nothing of Ambit.
 */
final class Mailer implements AutoCloseable {
  private final BlockingQueue<Runnable> jobs = new LinkedBlockingQueue<>();

  /** Guarded by this. */
  private @Nullable Thread worker;

  /** Has the worker write a letter, and returns its text. */
  synchronized CompletableFuture<String> write(Supplier<String> letter) {
    if (worker == null) {
      worker = new Thread(this::serve, "mailer");
      worker.start();
    }
    CompletableFuture<String> text = new CompletableFuture<>();
    jobs.add(() -> text.complete(letter.get()));
    return text;
  }

  private void serve() {
    try {
      while (true) {
        jobs.take().run();
      }
    } catch (InterruptedException closed) {
      jobs.clear();
    }
  }

  @Override
  public synchronized void close() {
    if (worker != null) {
      worker.interrupt();
    }
  }
}
