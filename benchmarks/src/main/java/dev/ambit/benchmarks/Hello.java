package dev.ambit.benchmarks;

import dev.ambit.Scope;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The smallest program, for timing start-up. Its arguments say what else it does. */
public final class Hello {
  private Hello() {}

  public static void main(String[] arguments) {
    List<String> steps = List.of(arguments);
    Object greeting = steps.contains("scope") ? new Scope() : "hello";
    if (steps.contains("pool")) {
      ExecutorService pool = Executors.newFixedThreadPool(1);
      CompletableFuture.runAsync(() -> System.out.println(greeting), pool).join();
      pool.shutdown();
    } else {
      System.out.println(greeting);
    }
  }
}
