package dev.ambit.agent.jdk.futures;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Bound;
import dev.ambit.engine.frames.Frame;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stages of a {@code CompletableFuture}.
 *
 * <p>A stage that is registered in a scope has its function and its executor bound to that scope.
 * No user code ever sees those again, the future drops them when the stage fires, and they live no
 * longer than the stage: so this needs no field and no table. A stage that is registered in the
 * root is left as it is, and whoever completes a future fires its stages from the root.
 */
@InJavaBase
public final class Stages {
  private Stages() {}

  public static @Nullable Executor executor(@Nullable Executor target) {
    Frame frame = target == null ? null : ThreadCell.mine().capture();
    return target == null || frame == null ? target : new Bound.Submit(frame, target);
  }

  public static @Nullable Runnable runnable(@Nullable Runnable target) {
    Frame frame = target == null ? null : ThreadCell.mine().capture();
    return target == null || frame == null ? target : new Bound.Task(frame, target);
  }

  public static @Nullable Function<?, ?> function(@Nullable Function<?, ?> target) {
    Frame frame = target == null ? null : ThreadCell.mine().capture();
    return target == null || frame == null ? target : new Bound.Apply<>(frame, target);
  }

  public static @Nullable BiFunction<?, ?, ?> biFunction(@Nullable BiFunction<?, ?, ?> target) {
    Frame frame = target == null ? null : ThreadCell.mine().capture();
    return target == null || frame == null ? target : new Bound.Combine<>(frame, target);
  }

  public static @Nullable Consumer<?> consumer(@Nullable Consumer<?> target) {
    Frame frame = target == null ? null : ThreadCell.mine().capture();
    return target == null || frame == null ? target : new Bound.Accept<>(frame, target);
  }

  public static @Nullable BiConsumer<?, ?> biConsumer(@Nullable BiConsumer<?, ?> target) {
    Frame frame = target == null ? null : ThreadCell.mine().capture();
    return target == null || frame == null ? target : new Bound.AcceptBoth<>(frame, target);
  }

  public static @Nullable Supplier<?> supplier(@Nullable Supplier<?> target) {
    Frame frame = target == null ? null : ThreadCell.mine().capture();
    return target == null || frame == null ? target : new Bound.Supply<>(frame, target);
  }

  public static @Nullable Runnable firstRunnable(
      @Nullable Runnable task, @Nullable Object executor) {
    return followsTasks(executor) ? task : runnable(task);
  }

  public static @Nullable Supplier<?> firstSupplier(
      @Nullable Supplier<?> task, @Nullable Object executor) {
    return followsTasks(executor) ? task : supplier(task);
  }

  /** A first stage is submitted by its own creator, so a pool that has hooks needs no help. */
  private static boolean followsTasks(@Nullable Object executor) {
    return executor != null
        && executor.getClass().getClassLoader() == null
        && executor instanceof ExecutorService;
  }
}
