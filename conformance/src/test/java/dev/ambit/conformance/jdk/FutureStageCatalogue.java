package dev.ambit.conformance.jdk;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import dev.ambit.testing.Jdk;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** {@link CompletableFuture}. The stages come from reflection, so that none is left out. */
public final class FutureStageCatalogue implements Catalogue {
  /** The methods that take a function, by name without the "Async". */
  private static final Map<String, List<Method>> FAMILIES =
      Arrays.stream(CompletionStage.class.getMethods())
          .filter(method -> method.getParameterCount() > 0)
          .collect(
              Collectors.groupingBy(
                  method -> method.getName().replace("Async", ""),
                  TreeMap::new,
                  Collectors.toList()));

  /** With a common pool of one thread, JDK 17 and 21 give each asynchronous stage a thread. */
  @Override
  public List<String> jvmOptions(Jdk jdk) {
    int threads = jdk.version() == 21 ? 1 : 3;
    return List.of("-Djava.util.concurrent.ForkJoinPool.common.parallelism=" + threads);
  }

  @Override
  public void addTo(Scenarios scenarios) {
    FAMILIES.forEach((family, methods) -> addFamily(scenarios, family, methods));
    scenarios.add(
        "every stage of a future that is already complete",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          return turn -> {
            for (Map.Entry<String, List<Method>> family : FAMILIES.entrySet()) {
              Sources sources = new Sources(family.getKey(), pool);
              sources.fire(stage);
              stage.keep(sources.attach(family.getValue(), () -> turn.wrap(turn.probe())));
            }
          };
        });
    scenarios.add(
        "stages that never run keep nothing once their source is cancelled",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          return turn -> {
            for (Map.Entry<String, List<Method>> family : FAMILIES.entrySet()) {
              Sources sources = stage.keep(new Sources(family.getKey(), pool));
              stage.keep(sources.attach(family.getValue(), () -> () -> {}));
              turn.asOther(other -> sources.cancel());
            }
          };
        });
    addSources(scenarios);
    addTimeouts(scenarios);
    addHolds(scenarios);
  }

  private static void addFamily(Scenarios scenarios, String family, List<Method> methods) {
    scenarios.add(
        family + ", completed by another operation",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          return turn -> {
            Sources sources = stage.keep(new Sources(family, pool));
            stage.keep(sources.attach(methods, () -> turn.wrap(turn.probe())));
            sources.fire(stage);
          };
        });
    scenarios.add(
        family + ", on one future that all share",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          Supplier<Sources> cached = stage.lazy(() -> new Sources(family, pool));
          stage.afterAllTurns(() -> cached.get().fire(stage));
          return turn -> stage.keep(cached.get().attach(methods, () -> turn.wrap(turn.probe())));
        });
  }

  private static void addSources(Scenarios scenarios) {
    scenarios.add(
        "runAsync, supplyAsync and completeAsync",
        stage -> {
          List<Executor> pools =
              List.of(
                  stage.executor(Executors.newSingleThreadExecutor()),
                  stage.executor(new ForkJoinPool(1)),
                  new CompletableFuture<>().defaultExecutor());
          return turn -> {
            for (Executor pool : pools) {
              WrappedProbe probe = turn.callback(2);
              stage.keep(CompletableFuture.runAsync(turn.wrap(turn.probe()), pool));
              stage.keep(CompletableFuture.supplyAsync(() -> probe.pass(1), pool));
              stage.keep(new CompletableFuture<>().completeAsync(() -> probe.pass(1), pool));
            }
          };
        });
    scenarios.add(
        "an executor that nobody knows",
        stage -> {
          BlockingQueue<InfrastructureCatalogue.Job> work = new LinkedBlockingQueue<>();
          Thread loop = new Thread(InfrastructureCatalogue.loop(work));
          loop.start();
          stage.atEnd(loop::interrupt);
          return turn ->
              stage.keep(
                  CompletableFuture.runAsync(
                          turn.wrap(turn.probe()),
                          task -> work.add(new InfrastructureCatalogue.Job(task)))
                      .thenRunAsync(
                          turn.wrap(turn.probe()),
                          task -> work.add(new InfrastructureCatalogue.Job(task))));
        });
    scenarios.add(
        "work that a stage submits",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          return turn -> {
            CompletableFuture<Object> source = new CompletableFuture<>();
            Runnable probe = turn.wrap(turn.probe());
            stage.keep(source.thenRun(() -> pool.execute(probe)));
            turn.asOther(other -> source.complete(1));
          };
        });
    scenarios.add(
        "behind allOf, anyOf, copy, a minimal stage and a composed future",
        stage ->
            turn -> {
              CompletableFuture<Object> source = new CompletableFuture<>();
              CompletableFuture<Object> never = stage.keep(new CompletableFuture<>());
              CompletableFuture<Object> outer = new CompletableFuture<>();
              for (CompletionStage<?> derived :
                  List.of(
                      CompletableFuture.allOf(source, outer),
                      CompletableFuture.anyOf(never, source),
                      source.copy(),
                      source.minimalCompletionStage(),
                      outer.thenCompose(value -> source))) {
                stage.keep(derived.thenRun(turn.wrap(turn.probe())));
              }
              turn.asOther(other -> outer.complete(1));
              turn.asOther(other -> source.complete(1));
            });
    scenarios.add(
        "a chain whose links belong to different operations",
        stage -> {
          CompletableFuture<Object> head = new CompletableFuture<>();
          List<CompletableFuture<?>> chain = new ArrayList<>(List.of(head));
          stage.afterAllTurns(() -> stage.asOther(other -> head.complete(1)));
          return turn -> chain.add(chain.get(chain.size() - 1).thenRun(turn.wrap(turn.probe())));
        });
  }

  private static void addTimeouts(Scenarios scenarios) {
    scenarios.add(
        "orTimeout and completeOnTimeout, set by another operation",
        stage ->
            turn -> {
              CompletableFuture<Object> failing = new CompletableFuture<>();
              CompletableFuture<Object> defaulting = new CompletableFuture<>();
              stage.keep(failing.exceptionally(turn.callback()::pass));
              stage.keep(defaulting.thenRun(turn.wrap(turn.probe())));
              turn.asOther(
                  other -> {
                    stage.keep(failing.orTimeout(1, MILLISECONDS));
                    stage.keep(defaulting.completeOnTimeout(1, 1, MILLISECONDS));
                  });
            });
    scenarios.add(
        "a timeout that is not needed keeps nothing",
        stage ->
            turn -> {
              stage.keep(new CompletableFuture<>().orTimeout(1, DAYS)).complete(1);
              stage.keep(new CompletableFuture<>().completeOnTimeout(1, 1, DAYS)).complete(1);
            });
    scenarios.add(
        "delayedExecutor",
        stage -> {
          Executor pool = stage.executor(Executors.newSingleThreadExecutor());
          Supplier<List<Executor>> delayed =
              stage.lazy(
                  () ->
                      List.of(
                          CompletableFuture.delayedExecutor(1, MILLISECONDS),
                          CompletableFuture.delayedExecutor(1, MILLISECONDS, pool),
                          CompletableFuture.delayedExecutor(1, MILLISECONDS, Runnable::run)));
          return turn -> {
            for (Executor executor : delayed.get()) {
              executor.execute(turn.wrap(turn.probe()));
              stage.keep(CompletableFuture.runAsync(turn.wrap(turn.probe()), executor));
            }
          };
        });
  }

  private static void addHolds(Scenarios scenarios) {
    Map<String, Supplier<ExecutorService>> pools = new TreeMap<>();
    pools.put("a thread pool", Executors::newSingleThreadExecutor);
    pools.put("a ForkJoinPool", () -> new ForkJoinPool(1));
    pools.forEach(
        (name, factory) -> {
          scenarios.add(
              "a chain on " + name + " holds its operation to the last link",
              stage -> {
                Executor pool = stage.executor(factory.get());
                return turn -> {
                  turn.occupy(pool);
                  stage.keep(
                      CompletableFuture.runAsync(turn.wrap(turn.heldProbe()), pool)
                          .thenRun(turn.wrap(turn.heldProbe()))
                          .thenRunAsync(turn.wrap(turn.heldProbe()), pool)
                          .thenRun(turn.wrap(turn.heldProbe()))
                          .thenRunAsync(turn.wrap(turn.heldProbe()), pool));
                };
              });
          scenarios.add(
              "a stage that another operation queues on " + name + " holds its own",
              stage -> {
                Executor pool = stage.executor(factory.get());
                return turn -> {
                  turn.occupy(pool);
                  CompletableFuture<Object> source = new CompletableFuture<>();
                  stage.keep(source.thenRunAsync(turn.wrap(turn.heldProbe()), pool));
                  turn.asOther(other -> source.complete(1));
                };
              });
          scenarios.add(
              "stages that " + name + " rejects or drops let go",
              stage ->
                  turn -> {
                    ExecutorService pool = stage.executor(factory.get());
                    CompletableFuture<Object> source = new CompletableFuture<>();
                    CompletableFuture<Void> rejected =
                        stage.keep(source.thenRunAsync(() -> {}, pool));
                    turn.occupy(pool);
                    stage.keep(CompletableFuture.runAsync(() -> {}, pool));
                    pool.shutdownNow();
                    source.complete(1);
                    assertThat(rejected).isCompletedExceptionally();
                    assertThatThrownBy(() -> CompletableFuture.runAsync(() -> {}, pool).join())
                        .isInstanceOf(RejectedExecutionException.class);
                  });
        });
  }

  /** The futures that one family of stages waits for. */
  private static final class Sources {
    private final CompletableFuture<Object> first = new CompletableFuture<>();
    private final CompletableFuture<Object> second = new CompletableFuture<>();
    private final String family;
    private final Executor pool;

    Sources(String family, Executor pool) {
      this.family = family;
      this.pool = pool;
    }

    List<Object> attach(List<Method> methods, Supplier<Runnable> bodies) throws Exception {
      List<Object> stages = new ArrayList<>();
      for (Method method : methods) {
        Runnable body = bodies.get();
        Object[] arguments =
            Arrays.stream(method.getParameterTypes()).map(type -> argument(type, body)).toArray();
        stages.add(method.invoke(first, arguments));
      }
      return stages;
    }

    private Object argument(Class<?> type, Runnable body) {
      Supplier<CompletionStage<?>> result =
          () -> {
            body.run();
            return CompletableFuture.completedFuture(1);
          };
      return Map.<Class<?>, Object>of(
              Executor.class, pool,
              CompletionStage.class, second,
              Runnable.class, body,
              Consumer.class, (Consumer<Object>) x -> body.run(),
              BiConsumer.class, (BiConsumer<Object, Object>) (x, y) -> body.run(),
              Function.class, (Function<Object, CompletionStage<?>>) x -> result.get(),
              BiFunction.class,
                  (BiFunction<Object, Object, CompletionStage<?>>) (x, y) -> result.get())
          .get(type);
    }

    /** Has other operations complete no more than the stages need. */
    void fire(Stage stage) throws Exception {
      if (family.startsWith("exceptionally")) {
        stage.asOther(other -> first.completeExceptionally(new IOException()));
        return;
      }
      if (!family.endsWith("Either")) {
        stage.asOther(other -> first.complete(1));
      }
      stage.asOther(other -> second.complete(2));
    }

    void cancel() {
      first.cancel(false);
      second.cancel(false);
    }
  }
}
