package example.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.ScopeLocal;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;

/** Hands work off in each of the JDK's main ways, and prints what did not follow. */
public final class Main {
  private static final ScopeLocal<String> USER = new ScopeLocal<>();

  private final ExecutorService linked = Executors.newFixedThreadPool(1);
  private final ExecutorService cached = Executors.newCachedThreadPool();
  private final ScheduledExecutorService scheduled = Executors.newScheduledThreadPool(1);
  private final ExecutorService forkJoin = new ForkJoinPool(1);
  private final Set<String> astray = new TreeSet<>();

  /** Loaded before the first scope exists, and initialised inside one. */
  private static final class Constants {
    static final String FIRST_USER = String.valueOf(USER.get());
  }

  private Main() {}

  public static void main(String[] arguments) throws Exception {
    Class.forName(Constants.class.getName(), false, Main.class.getClassLoader());
    Main main = new Main();
    for (String user : List.of("ann", "bob")) {
      main.serve(user);
    }
    List.of(main.linked, main.cached, main.scheduled, main.forkJoin)
        .forEach(ExecutorService::shutdown);
    System.out.println("astray: " + main.astray);
    System.out.println("internals in reach: " + internalsInReach());
    new Scope().run(() -> Runtime.getRuntime().addShutdownHook(new Thread(Main::atShutdown)));
  }

  private void serve(String user) throws Exception {
    Map<String, Executor> ways =
        Map.of(
            "thread",
            task -> new Thread(task).start(),
            "linked queue",
            linked,
            "other queue",
            cached,
            "timer",
            task -> scheduled.schedule(task, 1, MILLISECONDS).isDone(),
            "fork-join",
            forkJoin,
            "stage",
            Main::asStageThatTheRootFires);
    Operation operation = Operation.start(user);
    operation.scope().run(() -> USER.set(user));
    for (Map.Entry<String, Executor> way : ways.entrySet()) {
      CompletableFuture<String> seen = new CompletableFuture<>();
      operation.scope().run(() -> way.getValue().execute(() -> seen.complete(readUser())));
      if (!user.equals(seen.get(60, SECONDS))) {
        astray.add(way.getKey());
      }
    }
    if (operation.scope().call(() -> Constants.FIRST_USER.equals(user))) {
      astray.add("static initialiser");
    }
    operation.close();
    operation.whenEnded().toCompletableFuture().get(60, SECONDS);
  }

  private static String readUser() {
    return USER.get();
  }

  private static void asStageThatTheRootFires(Runnable task) {
    CompletableFuture<String> source = new CompletableFuture<>();
    CompletableFuture<Void> stage = source.thenRun(task);
    Scope.getRootScope().run(() -> source.complete("done"));
    stage.join();
  }

  private static List<String> internalsInReach() {
    Module base = Object.class.getModule();
    List<Module> application =
        List.of(
            Main.class.getModule(),
            Scope.class.getModule(),
            ClassLoader.getSystemClassLoader().getUnnamedModule());
    Set<String> api = new HashSet<>();
    base.getDescriptor().exports().stream()
        .filter(export -> !export.isQualified())
        .forEach(export -> api.add(export.source()));
    return base.getPackages().stream()
        .filter(
            name ->
                application.stream()
                    .anyMatch(
                        module ->
                            base.isOpen(name, module)
                                || (base.isExported(name, module) && !api.contains(name))))
        .sorted()
        .toList();
  }

  private static void atShutdown() {
    System.out.println("shutdown hook in " + Scope.getCurrent());
  }
}
