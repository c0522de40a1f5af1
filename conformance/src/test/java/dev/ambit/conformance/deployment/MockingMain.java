package dev.ambit.conformance.deployment;

import static org.mockito.Mockito.mock;

import dev.ambit.Operation;
import dev.ambit.Scope;
import example.app.Main;
import java.util.List;
import java.util.Objects;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** Has Mockito retransform the classes that Ambit has changed, then runs the application. */
final class MockingMain {
  private MockingMain() {}

  @SuppressWarnings({"DoNotMock", "MockitoDoNotMock"}) // People do.
  public static void main(String[] arguments) throws Exception {
    List.of(
            ScheduledThreadPoolExecutor.class,
            LinkedBlockingQueue.class,
            FutureTask.class,
            CompletableFuture.class,
            ForkJoinPool.class,
            RecursiveAction.class,
            TimerTask.class,
            Thread.class,
            Scope.class,
            Operation.class)
        .forEach(type -> Objects.requireNonNull(mock(type)));
    Main.main(arguments);
  }
}
