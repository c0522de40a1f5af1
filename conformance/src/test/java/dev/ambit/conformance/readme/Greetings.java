package dev.ambit.conformance.readme;

import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public final class Greetings {
  private Greetings() {}

  @SuppressWarnings("FutureReturnValueIgnored")
  public static void main(String[] arguments) {
    ScopeLocal<String> user = new ScopeLocal<>();
    ExecutorService pool = Executors.newFixedThreadPool(1); // shared by everyone
    CompletableFuture<String> greeting = new CompletableFuture<>(); // and so is this
    for (String name : List.of("Ada", "Bo")) {
      try (Scope.Entry request = new Scope().enter()) {
        user.set(name);
        greeting.thenAcceptAsync(word -> System.out.println(word + user.get()), pool);
      }
    }
    greeting.complete("Hello, "); // greets Ada and Bo, each in their own scope
    pool.shutdown();
  }
}
