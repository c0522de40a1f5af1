package dev.ambit.conformance.servers;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.conformance.harness.Turn.WrappedProbe;
import io.netty.channel.DefaultEventLoop;
import io.netty.channel.SingleThreadEventLoop;
import io.netty.util.HashedWheelTimer;
import io.netty.util.Timer;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.EventExecutorGroup;
import io.netty.util.concurrent.FutureListener;
import io.netty.util.concurrent.GenericProgressiveFutureListener;
import io.netty.util.concurrent.GlobalEventExecutor;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.NonStickyEventExecutorGroup;
import io.netty.util.concurrent.ProgressiveFuture;
import io.netty.util.concurrent.ProgressivePromise;
import io.netty.util.concurrent.Promise;
import io.netty.util.concurrent.RejectedExecutionHandlers;
import io.netty.util.concurrent.SingleThreadEventExecutor;
import io.netty.util.concurrent.ThreadPerTaskExecutor;
import io.netty.util.concurrent.UnorderedThreadPoolEventExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;

/** Netty's executors, futures and timer. */
@SuppressWarnings({"deprecation", "FutureReturnValueIgnored"}) // 4.2 deprecates what 4.1 needs.
public final class NettyCatalogue implements OlderServers {
  @Override
  public void addTo(Scenarios scenarios) {
    PoolScenarios.addTo(scenarios, "NIO loop", NettyCatalogue::nioLoop);
    PoolScenarios.addTo(scenarios, "global executor", stage -> GlobalEventExecutor.INSTANCE);
    PoolScenarios.addTo(
        scenarios,
        "loop on a JDK pool",
        stage ->
            stopping(stage, new DefaultEventLoop(stage.executor(Executors.newCachedThreadPool()))));
    PoolScenarios.addTo(
        scenarios,
        "non-sticky executor",
        stage ->
            stopping(
                    stage, new NonStickyEventExecutorGroup(new UnorderedThreadPoolEventExecutor(1)))
                .next());
    scenarios.add(
        "a non-sticky executor keeps nothing after shutdownNow of its pool",
        stage ->
            turn -> {
              var pool = stopping(stage, new UnorderedThreadPoolEventExecutor(1));
              EventExecutor ordered = stage.keep(new NonStickyEventExecutorGroup(pool).next());
              turn.occupy(pool);
              ordered.execute(() -> {});
              pool.shutdownNow();
            });
    scenarios.add(
        "an abandoned promise keeps nothing, though its listener refers to it",
        stage ->
            turn -> {
              Promise<String> promise = ImmediateEventExecutor.INSTANCE.newPromise();
              promise.addListener(listener(() -> promise.cancel(false)));
            });
    tasks(scenarios);
    timers(scenarios);
    listeners(scenarios, "on a loop", NettyCatalogue::nioLoop);
    listeners(scenarios, "immediate", stage -> ImmediateEventExecutor.INSTANCE);
  }

  private static void tasks(Scenarios scenarios) {
    onLoop(
        scenarios,
        "submit",
        (stage, loop, turn) -> stage.keep(loop.submit(turn.wrap(turn.heldProbe()))));
    onLoop(
        scenarios,
        "after an iteration",
        (stage, loop, turn) -> {
          Runnable last = turn.wrap(turn.heldProbe());
          loop.execute(turn.wrap(() -> loop.executeAfterEventLoopIteration(last)));
        });
    scenarios.add(
        "a cancelled task lets go while it is queued",
        stage -> {
          EventExecutor loop = nioLoop(stage);
          CountDownLatch released = new CountDownLatch(1);
          stage.atEnd(released::countDown);
          loop.submit(() -> released.await(1, DAYS));
          return turn -> assertThat(loop.submit(() -> {}).cancel(false)).isTrue();
        });
    scenarios.add(
        "a rejection handler sees the task itself",
        stage ->
            turn -> {
              List<Runnable> rejected = new ArrayList<>();
              EventExecutor loop =
                  new DefaultEventExecutor(
                      null, new DefaultThreadFactory("full"), 16, (task, it) -> rejected.add(task));
              turn.occupy(stopping(stage, loop));
              Runnable probe = turn.wrap(turn.heldProbe());
              for (int i = 0; i <= 16; i++) {
                loop.execute(probe);
              }
              assertThat(rejected).containsExactly(probe);
            });
    scenarios.add(
        "a queue of the user's sees the task itself",
        stage -> {
          BlockingQueue<Runnable> queue = new ArrayBlockingQueue<>(16);
          EventExecutor loop = stopping(stage, new OwnLoop(queue));
          return turn -> {
            turn.occupy(loop);
            Runnable probe = turn.wrap(turn.heldProbe());
            loop.execute(probe);
            assertThat(queue).contains(probe);
          };
        });
    scenarios.add(
        "a loop that has shut down keeps nothing",
        stage -> {
          EventExecutor loop = nioLoop(stage);
          loop.shutdownGracefully(0, 0, SECONDS).sync();
          return turn ->
              assertThatExceptionOfType(RejectedExecutionException.class)
                  .isThrownBy(() -> loop.schedule(() -> {}, 0, SECONDS));
        });
    scenarios.add(
        "the immediate executor defers a task of another operation's",
        stage ->
            turn -> {
              Executor immediate = ImmediateEventExecutor.INSTANCE;
              immediate.execute(
                  () -> {
                    try {
                      turn.asOther(other -> immediate.execute(other.wrap(other.probe())));
                    } catch (Exception e) {
                      stage.check(false, e.toString());
                    }
                  });
            });
  }

  private static void timers(Scenarios scenarios) {
    onLoop(
        scenarios,
        "schedule",
        (stage, loop, turn) -> {
          stage.keep(loop.schedule(turn.wrap(turn.probe()), 5, MILLISECONDS));
          stage.keep(loop.schedule(turn.wrap(turn.heldProbe()), 0, MILLISECONDS));
          WrappedProbe nested = turn.callback();
          loop.execute(turn.wrap(() -> loop.schedule(() -> nested.pass(1), 1, MILLISECONDS)));
        });
    onLoop(
        scenarios,
        "periodic tasks run in the root",
        (stage, loop, turn) -> {
          loop.scheduleAtFixedRate(turn.rootProbe(2), 0, 10, MILLISECONDS);
          loop.scheduleWithFixedDelay(turn.rootProbe(2), 0, 10, MILLISECONDS);
        });
    onLoop(
        scenarios,
        "a cancelled timer keeps nothing",
        (stage, loop, turn) -> stage.keep(loop.schedule(() -> {}, 1, DAYS)).cancel(false));
    scenarios.add(
        "HashedWheelTimer",
        stage -> {
          Supplier<Timer> timer = stage.lazy(() -> new HashedWheelTimer(5, MILLISECONDS));
          stage.atEnd(() -> timer.get().stop());
          return turn -> {
            Runnable task = turn.wrap(turn.probe());
            stage.keep(timer.get().newTimeout(timeout -> task.run(), 1, MILLISECONDS));
            stage.keep(timer.get().newTimeout(timeout -> {}, 1, DAYS)).cancel();
          };
        });
  }

  private static void listeners(
      Scenarios scenarios, String where, Function<Stage, EventExecutor> executors) {
    scenarios.add(
        "listeners of a promise that another operation completes, " + where,
        stage -> {
          Promise<String> promise = executors.apply(stage).newPromise();
          stage.afterAllTurns(() -> stage.asOther(other -> promise.setSuccess("done")));
          return turn -> promise.addListener(listener(turn.wrap(turn.probe())));
        });
    scenarios.add(
        "listeners of complete futures, " + where,
        stage -> {
          EventExecutor executor = executors.apply(stage);
          Promise<String> promise = executor.<String>newPromise().setSuccess("done");
          return turn -> {
            promise.addListener(listener(turn.wrap(turn.probe())));
            executor.newSucceededFuture("done").addListener(listener(turn.wrap(turn.probe())));
          };
        });
    scenarios.add(
        "a listener that another operation adds and removes, " + where,
        stage -> {
          EventExecutor executor = executors.apply(stage);
          Promise<String> pending = executor.newPromise();
          return turn -> {
            Promise<String> promise = stage.keep(executor.newPromise());
            FutureListener<String> listener = listener(turn.wrap(turn.probe()));
            promise.addListener(listener);
            turn.asOther(other -> promise.addListener(listener).removeListener(listener));
            turn.asOther(other -> promise.setSuccess("done"));
            pending.addListener(listener).removeListener(listener);
          };
        });
    scenarios.add(
        "a progress listener, " + where,
        stage -> {
          EventExecutor executor = executors.apply(stage);
          return turn -> {
            ProgressivePromise<String> promise = stage.keep(executor.newProgressivePromise());
            promise.addListener(new Progress(turn.wrap(turn.probe(2))));
            turn.asOther(other -> promise.setProgress(1, 2).setSuccess("done"));
          };
        });
  }

  private static final class OwnLoop extends SingleThreadEventExecutor {
    OwnLoop(Queue<Runnable> queue) {
      super(
          null,
          new ThreadPerTaskExecutor(new DefaultThreadFactory("own")),
          true,
          queue,
          RejectedExecutionHandlers.reject());
    }

    @Override
    protected void run() {
      while (!confirmShutdown()) {
        Runnable task = takeTask();
        if (task != null) {
          task.run();
        }
      }
    }
  }

  private record Progress(Runnable probe)
      implements GenericProgressiveFutureListener<ProgressiveFuture<String>> {
    @Override
    public void operationProgressed(ProgressiveFuture<String> future, long done, long total) {
      probe.run();
    }

    @Override
    public void operationComplete(ProgressiveFuture<String> future) {
      probe.run();
    }
  }

  private static FutureListener<String> listener(Runnable probe) {
    return future -> probe.run();
  }

  @FunctionalInterface
  private interface LoopScript {
    void play(Stage stage, SingleThreadEventLoop loop, Turn turn);
  }

  private static void onLoop(Scenarios scenarios, String name, LoopScript script) {
    scenarios.add(
        name,
        stage -> {
          Supplier<SingleThreadEventLoop> loop = stage.lazy(() -> nioLoop(stage));
          return turn -> script.play(stage, loop.get(), turn);
        });
  }

  static SingleThreadEventLoop nioLoop(Stage stage) {
    EventExecutorGroup group = stopping(stage, new io.netty.channel.nio.NioEventLoopGroup(1));
    return (SingleThreadEventLoop) group.next();
  }

  private static <T extends EventExecutorGroup> T stopping(Stage stage, T group) {
    stage.atEnd(() -> group.shutdownGracefully(0, 0, SECONDS));
    return group;
  }
}
