package dev.ambit.engine.frames;

import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A function that runs in a captured frame. There is one class for each shape, because the shapes'
 * default methods clash, and adapting one shape to another would cost an allocation for each call.
 */
public abstract class Bound<F> {
  public final @Nullable Object frame;
  public final F target;

  Bound(@Nullable Object frame, F target) {
    this.frame = frame;
    this.target = target;
  }

  /** Returns the function inside one that is bound, and any other as it is. */
  @SuppressWarnings("unchecked") // Each subclass has the shape of its target.
  public static <F> F unbound(F function) {
    return function instanceof Bound<?> bound ? (F) bound.target : function;
  }

  @Override
  public final String toString() {
    return target.toString();
  }

  /** A bound {@link Runnable}. */
  public static final class Task extends Bound<Runnable> implements Runnable {
    public Task(@Nullable Object frame, Runnable target) {
      super(frame, target);
    }

    @Override
    public void run() {
      Cell cell = Cell.current();
      Object saved = Handoff.enter(cell, frame);
      try {
        target.run();
      } finally {
        Handoff.exit(cell, saved);
      }
    }
  }

  /** A bound {@link Callable}. */
  public static final class Call<T extends @Nullable Object> extends Bound<Callable<T>>
      implements Callable<T> {
    public Call(@Nullable Object frame, Callable<T> target) {
      super(frame, target);
    }

    @Override
    public T call() throws Exception {
      Cell cell = Cell.current();
      Object saved = Handoff.enter(cell, frame);
      try {
        return target.call();
      } finally {
        Handoff.exit(cell, saved);
      }
    }
  }

  /** A bound {@link Supplier}. */
  public static final class Supply<T extends @Nullable Object> extends Bound<Supplier<T>>
      implements Supplier<T> {
    public Supply(@Nullable Object frame, Supplier<T> target) {
      super(frame, target);
    }

    @Override
    public T get() {
      Cell cell = Cell.current();
      Object saved = Handoff.enter(cell, frame);
      try {
        return target.get();
      } finally {
        Handoff.exit(cell, saved);
      }
    }
  }

  /** A bound {@link Function}. */
  public static final class Apply<T extends @Nullable Object, R extends @Nullable Object>
      extends Bound<Function<T, R>> implements Function<T, R> {
    public Apply(@Nullable Object frame, Function<T, R> target) {
      super(frame, target);
    }

    @Override
    public R apply(T value) {
      Cell cell = Cell.current();
      Object saved = Handoff.enter(cell, frame);
      try {
        return target.apply(value);
      } finally {
        Handoff.exit(cell, saved);
      }
    }
  }

  /** A bound {@link BiFunction}. */
  public static final class Combine<
          T extends @Nullable Object, U extends @Nullable Object, R extends @Nullable Object>
      extends Bound<BiFunction<T, U, R>> implements BiFunction<T, U, R> {
    public Combine(@Nullable Object frame, BiFunction<T, U, R> target) {
      super(frame, target);
    }

    @Override
    public R apply(T first, U second) {
      Cell cell = Cell.current();
      Object saved = Handoff.enter(cell, frame);
      try {
        return target.apply(first, second);
      } finally {
        Handoff.exit(cell, saved);
      }
    }
  }

  /** A bound {@link Consumer}. */
  public static final class Accept<T extends @Nullable Object> extends Bound<Consumer<T>>
      implements Consumer<T> {
    public Accept(@Nullable Object frame, Consumer<T> target) {
      super(frame, target);
    }

    @Override
    public void accept(T value) {
      Cell cell = Cell.current();
      Object saved = Handoff.enter(cell, frame);
      try {
        target.accept(value);
      } finally {
        Handoff.exit(cell, saved);
      }
    }
  }

  /** A bound {@link BiConsumer}. */
  public static final class AcceptBoth<T extends @Nullable Object, U extends @Nullable Object>
      extends Bound<BiConsumer<T, U>> implements BiConsumer<T, U> {
    public AcceptBoth(@Nullable Object frame, BiConsumer<T, U> target) {
      super(frame, target);
    }

    @Override
    public void accept(T first, U second) {
      Cell cell = Cell.current();
      Object saved = Handoff.enter(cell, frame);
      try {
        target.accept(first, second);
      } finally {
        Handoff.exit(cell, saved);
      }
    }
  }

  /** A bound {@link Predicate}. */
  public static final class Test<T extends @Nullable Object> extends Bound<Predicate<T>>
      implements Predicate<T> {
    public Test(@Nullable Object frame, Predicate<T> target) {
      super(frame, target);
    }

    @Override
    public boolean test(T value) {
      Cell cell = Cell.current();
      Object saved = Handoff.enter(cell, frame);
      try {
        return target.test(value);
      } finally {
        Handoff.exit(cell, saved);
      }
    }
  }

  /** A bound {@link Executor}. */
  public static final class Submit extends Bound<Executor> implements Executor {
    public Submit(@Nullable Object frame, Executor target) {
      super(frame, target);
    }

    @Override
    public void execute(Runnable task) {
      Cell cell = Cell.current();
      Object saved = Handoff.enter(cell, frame);
      try {
        target.execute(task);
      } finally {
        Handoff.exit(cell, saved);
      }
    }
  }
}
