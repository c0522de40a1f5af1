package dev.ambit.agent.hooks;

import dev.ambit.agent.weave.Library;
import dev.ambit.agent.weave.Table;
import java.util.ArrayList;
import java.util.List;

/** Lists every table. */
public final class Tables {
  private Tables() {}

  /** Returns the tables that are applied and checked at start-up. */
  public static List<Table> jdk() {
    return List.of(
        new ThreadHooks(),
        new ThreadPoolHooks(),
        new TimerHooks(),
        new ForkJoinHooks(),
        new CompletableFutureHooks());
  }

  /** Returns the tables that are applied and checked when their first class loads. */
  public static List<Library> libraries() {
    List<Library> libraries = new ArrayList<>();
    // Servers, transports and clients

    // Reactive libraries, futures and coroutines

    // Containers and logging

    // Guice
    libraries.add(new Library("Guice", "com/google/inject/internal/SingletonScope", "GuiceHooks"));

    return libraries;
  }
}
