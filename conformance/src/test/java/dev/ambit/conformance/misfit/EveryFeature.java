package dev.ambit.conformance.misfit;

import dev.ambit.Ambient;
import dev.ambit.Operation;
import dev.ambit.Scope;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** Uses each part of the JDK that the agent hooks from two scopes, and prints what was lost. */
final class EveryFeature {
  private final Set<String> lost = new TreeSet<>();
  private final Map<String, Executor> ways = new LinkedHashMap<>();

  private EveryFeature() {
    ways.put("thread", task -> new Thread(task).start());
    ways.put("linked queue", pool(new LinkedBlockingQueue<>()));
    ways.put("array queue", pool(new ArrayBlockingQueue<>(4)));
    ways.put("deque", pool(new LinkedBlockingDeque<>()));
    ways.put("fork-join", new ForkJoinPool(1));
    ways.put("stage", task -> CompletableFuture.runAsync(task).join());
    ways.put("scheduled pool", Executors.newScheduledThreadPool(1));
    AtomicReference<Timer> timer = new AtomicReference<>();
    ways.put(
        "timer",
        task ->
            timer
                .updateAndGet(old -> old == null ? new Timer() : old)
                .schedule(
                    new TimerTask() {
                      @Override
                      public void run() {
                        task.run();
                      }
                    },
                    0));
  }

  public static void main(String[] arguments) {
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              thread.getThreadGroup().uncaughtException(thread, failure);
              System.exit(2);
            });
    EveryFeature program = new EveryFeature();
    for (String zone : List.of("Asia/Tokyo", "America/Lima")) {
      try (Operation operation = Operation.start(zone)) {
        operation.scope().run(() -> program.use(zone));
      }
    }
    System.out.println("lost: " + program.lost);
    System.exit(0);
  }

  private static Executor pool(BlockingQueue<Runnable> queue) {
    return new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue);
  }

  @SuppressWarnings({"JavaUtilDate", "deprecation"})
  private void use(String zone) {
    ways.forEach(
        (name, executor) -> {
          CompletableFuture<Scope> seen = new CompletableFuture<>();
          executor.execute(() -> seen.complete(Scope.getCurrent()));
          if (seen.join().equals(Scope.getRootScope())) {
            lost.add(name);
          } else if (!seen.join().equals(Scope.getCurrent())) {
            System.out.println("WRONG: " + name);
          }
        });
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    Locale.setDefault(Locale.JAPAN);
    Ambient.isolate();
    System.setProperty("zone", zone);
    String printed = Ambient.captureOutput(() -> System.out.print(new Date(0).getHours()));
    if (!printed.equals(zone.equals("Asia/Tokyo") ? "9" : "19")) {
      System.out.println("WRONG: the hour is " + printed);
    }
  }
}
