package dev.ambit.engine.operations;

import dev.ambit.engine.Host;
import dev.ambit.engine.frames.Bound;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.Handoff;
import dev.ambit.engine.support.Background;
import dev.ambit.engine.support.Log;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountedCompleter;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * What an abort may do to one task, found by looking through its layers of wrappers.
 *
 * <p>A task is not always its submitter's own business. It may drain everyone's queue, or be the
 * only one that can complete some future. So there are three cases. Machinery that serves others is
 * <em>spared</em>. A task that is a future is <em>cancelled</em>, with each future inside it. Any
 * other is dropped, unless it refers to a task or a future, as a decorator with clean-up to do
 * would: that one <em>begins interrupted</em>, as if the abort had come a moment later.
 *
 * <p>The JDK's own wrappers can be looked into only under the agent, from {@code java.base}.
 */
final class Anatomy {
  private static final int DEEPEST = 16;

  /** Libraries whose tasks are steps of a machine that must run on. Each has its own cancelling. */
  private static final List<String> MACHINERY =
      List.of(
          "akka.",
          "cats.effect.",
          "com.github.benmanes.caffeine.",
          "com.zaxxer.hikari.",
          "io.grpc.",
          "io.netty.",
          "io.quarkus.",
          "io.reactivex.",
          "io.smallrye.mutiny.",
          "io.undertow.",
          "io.vavr.",
          "io.vertx.",
          "kotlinx.coroutines.",
          "okhttp3.",
          "org.apache.catalina.",
          "org.apache.coyote.",
          "org.apache.hc.",
          "org.apache.pekko.",
          "org.apache.tomcat.",
          "org.eclipse.jetty.",
          "org.jboss.resteasy.",
          "reactor.",
          "scala.concurrent.",
          "zio.");

  /** The stages that hear of failure. They clean up, and so must run. */
  private static final Set<String> HANDLERS =
      Set.of("UniWhenComplete", "UniHandle", "UniExceptionally", "UniComposeExceptionally");

  // What the JDK's wrappers call the task inside them, and a future that waits for them.
  private static final Set<String> INNER_FIELDS = Set.of("callable", "runnable", "task", "fn");
  private static final Set<String> WAITER_FIELDS = Set.of("dep", "root");

  private static final ClassValue<Layer> LAYERS =
      new ClassValue<>() {
        @Override
        protected Layer computeValue(Class<?> type) {
          return new Layer(type);
        }
      };

  /** What one class of task says of its objects. */
  private static final class Layer {
    final List<Field> inner = new ArrayList<>();
    final List<Field> waiters = new ArrayList<>();
    boolean spared;
    boolean wraps;

    Layer(Class<?> type) {
      ClassLoader loader = type.getClassLoader();
      boolean isJdks = loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
      String simpleName = type.getName().substring(type.getName().lastIndexOf('$') + 1);
      try {
        for (Class<?> at = type; at != null; at = at.getSuperclass()) {
          spared |= MACHINERY.stream().anyMatch(at.getName()::startsWith);
          for (Field field : at.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
              add(field);
            }
          }
        }
      } catch (LinkageError unreadable) {
        spared = true;
      }
      spared |=
          isJdks
              ? HANDLERS.contains(simpleName)
                  || !(Future.class.isAssignableFrom(type) || simpleName.equals("RunnableAdapter"))
              : isOwnExecutor(type) || Host.INSTANCE.leadsToWorkerLoop(type);
    }

    private void add(Field field) {
      Class<?> type = field.getType();
      if (field.getDeclaringClass().getClassLoader() == null) {
        if (INNER_FIELDS.contains(field.getName()) && field.trySetAccessible()) {
          // Before a subclass's, since it is what the object runs.
          inner.add(0, field);
        } else if (WAITER_FIELDS.contains(field.getName()) && field.trySetAccessible()) {
          waiters.add(field);
        }
        return;
      }
      boolean isTask = type == Runnable.class || type == Callable.class;
      spared |= isOwnExecutor(type);
      wraps |= isTask || type == CompletionStage.class || Future.class.isAssignableFrom(type);
      if (isTask && field.trySetAccessible()) {
        inner.add(field);
      }
    }

    /** An executor that someone wrote on top of a pool gives the pool tasks that serve it. */
    private static boolean isOwnExecutor(Class<?> type) {
      return Executor.class.isAssignableFrom(type)
          && !type.isInterface()
          && type.getClassLoader() != null;
    }
  }

  private final Object task;

  /** Innermost first, since an outer one may hand the inner one to those who wait. */
  private final ArrayDeque<Future<?>> futures = new ArrayDeque<>();

  private boolean spared;
  private boolean beginsInterrupted;

  private Anatomy(Object task) {
    this.task = task;
  }

  static Anatomy of(Object task) {
    Anatomy anatomy = new Anatomy(task);
    // This is how a fork-join pool holds a plain task, and nobody waits for it.
    boolean unseen = task.getClass().getName().endsWith("ForkJoinTask$RunnableExecuteAction");
    Object at = unseen ? first(layerOf(task.getClass()).inner, task) : task;
    for (int depth = 0; at != null && !anatomy.spared && depth < DEEPEST; depth++) {
      at = anatomy.open(at);
    }
    if (unseen && !anatomy.beginsInterrupted) {
      anatomy.futures.addLast((Future<?>) task);
    }
    return anatomy;
  }

  /** A value that a lasting class kept would keep an engine that can be unloaded. */
  private static Layer layerOf(Class<?> type) {
    return Background.ENGINE_IS_PERMANENT ? LAYERS.get(type) : new Layer(type);
  }

  /** Notes what one layer shows, and returns the next. */
  private @Nullable Object open(Object at) {
    if (at instanceof Bound<?> bound) {
      spared = !(bound.frame instanceof Frame frame && Abort.stops(frame));
      return bound.target;
    }
    Layer layer = layerOf(at.getClass());
    Object inner = first(layer.inner, at);
    boolean isStage = at instanceof CompletableFuture.AsynchronousCompletionTask;
    // A bare stage that has forgotten its function is over, or will be judged by that function.
    spared = layer.spared || (isStage && inner == null && at == task);
    if (at instanceof Future<?> future && !isStage) {
      futures.addFirst(future);
    }
    if (first(layer.waiters, at) instanceof Future<?> waiter) {
      futures.addFirst(waiter);
    }
    beginsInterrupted |= layer.wraps && futures.isEmpty();
    return inner;
  }

  private static @Nullable Object first(List<Field> fields, Object owner) {
    try {
      for (Field field : fields) {
        Object value = field.get(owner);
        if (value != null) {
          return value;
        }
      }
      return null;
    } catch (IllegalAccessException e) {
      throw new LinkageError("The field was made accessible", e);
    }
  }

  boolean isSpared() {
    return spared;
  }

  boolean beginsInterrupted() {
    return beginsInterrupted && !spared;
  }

  /** A future that has been cancelled runs nothing but its own tidying. */
  boolean mustRun() {
    return spared || beginsInterrupted || task instanceof Future;
  }

  /** Cancels the task's futures, in the task's frame, unless it is spared. Returns this. */
  Anatomy cancelIn(@Nullable Frame frame) {
    if (!spared && !futures.isEmpty()) {
      Object saved = Handoff.enter(frame);
      try {
        futures.forEach(Anatomy::cancel);
      } finally {
        Handoff.exit(saved);
      }
    }
    return this;
  }

  private static void cancel(Future<?> future) {
    try {
      if (future instanceof CountedCompleter<?> part) {
        // Only a failure reaches the task that waits for it, such as a parallel stream's.
        part.completeExceptionally(new CancellationException());
      } else {
        future.cancel(false);
      }
    } catch (UnsupportedOperationException minimalStage) {
      // Its task runs.
    } catch (Throwable failure) {
      Log.warn(
          "Cancelling a " + future.getClass().getName() + " of an aborted operation threw",
          failure);
    }
  }
}
