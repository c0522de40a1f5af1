package dev.ambit.junit;

import dev.ambit.Ambient;
import dev.ambit.Diagnostics;
import dev.ambit.Diagnostics.LiveOperation;
import dev.ambit.Operation;
import dev.ambit.Scope;
import java.lang.reflect.Executable;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * The operation of one test or class. It lives in that node's store, which closes it whatever else
 * has failed or been skipped.
 *
 * <p>It is made from its parent's scope, never from the current one: a thread that waits inside one
 * test may be given another to run.
 */
@SuppressWarnings("deprecation") // A build can turn off the closing of plain AutoCloseables.
final class TestOperation implements AutoCloseable, Store.CloseableResource {
  private static final Namespace NAMESPACE = Namespace.create(TestOperation.class);

  /** How long work may take to wind down before it counts as left running. */
  private static final long GRACE_MILLIS = 1000;

  private static final ClassValue<Boolean> ASKS_FOR_OUTPUT =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Stream.<Executable>concat(
                  Stream.of(type.getDeclaredConstructors()),
                  ReflectionSupport.streamMethods(
                      type, method -> true, HierarchyTraversalMode.TOP_DOWN))
              .anyMatch(code -> List.of(code.getParameterTypes()).contains(CapturedOutput.class));
        }
      };

  private final ExtensionContext context;
  private final Operation operation;

  /** Null unless it may be asked for, so that a test that prints a lot costs no memory. */
  final @Nullable CapturedOutput output;

  /** Only the thread that runs the test's callbacks uses it. */
  private Scope.@Nullable Entry entry;

  private boolean staysUntilClosed;

  private TestOperation(ExtensionContext context, @Nullable TestOperation parent) {
    this.context = context;
    Scope creator = parent == null ? Scope.getRootScope() : parent.scope();
    if (asksForOutput(context)) {
      // Beneath the test's own isolation, so that restoring a saved stream does not remove it.
      creator = creator.call(Scope::new);
      creator.run(Ambient::isolate);
      output = creator.call(CapturedOutput::record);
    } else {
      output = null;
    }
    operation = creator.call(() -> Operation.start(context.getUniqueId()));
    try {
      scope().run(Ambient::isolate);
    } catch (IllegalStateException noAgent) {
      operation.close();
      throw noAgent;
    }
  }

  /** Returns a node's operation, starting it if need be. */
  static TestOperation of(ExtensionContext context) {
    TestOperation nearest = nearest(context);
    if (nearest != null && nearest.isOf(context)) {
      return nearest;
    }
    TestOperation started = new TestOperation(context, nearest);
    context.getStore(NAMESPACE).put(TestOperation.class, started);
    return started;
  }

  /** Leaves a node's scope, if it has one and is in it, unless it stays until it is closed. */
  static void finishCallbacks(ExtensionContext context) {
    TestOperation nearest = nearest(context);
    if (nearest != null && nearest.isOf(context) && !nearest.staysUntilClosed) {
      nearest.leave();
    }
  }

  private static @Nullable TestOperation nearest(ExtensionContext context) {
    return context.getStore(NAMESPACE).get(TestOperation.class, TestOperation.class);
  }

  private boolean isOf(ExtensionContext node) {
    return context.getUniqueId().equals(node.getUniqueId());
  }

  private static boolean asksForOutput(ExtensionContext context) {
    return context.getTestClass().map(ASKS_FOR_OUTPUT::get).orElse(false)
        || context.getParent().map(TestOperation::asksForOutput).orElse(false);
  }

  Scope scope() {
    return operation.scope();
  }

  /** Enters the scope, unless the node is in it. */
  void enter() {
    if (entry == null) {
      entry = scope().enter();
    }
  }

  /** Enters the scope for the callbacks of all extensions, even those registered earlier. */
  void enterUntilClosed() {
    staysUntilClosed = true;
    enter();
  }

  void leave() {
    if (entry != null) {
      entry.close();
      entry = null;
    }
  }

  @Override
  public void close() {
    try (operation) {
      if (staysUntilClosed) {
        leave();
      }
    }
    if (!endsSoon()) {
      Diagnostics.liveOperations().stream()
          .filter(live -> live.name().equals(operation.name()))
          .filter(live -> live.state() == Diagnostics.State.HELD)
          .forEach(this::report);
    }
  }

  private boolean endsSoon() {
    CountDownLatch ended = new CountDownLatch(1);
    operation.whenEnded().thenRun(ended::countDown);
    boolean interrupted = Thread.interrupted();
    try {
      return ended.await(GRACE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
      return false;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void report(LiveOperation live) {
    context.publishReportEntry("ambit.leftRunning", live.holders());
    System.getLogger("dev.ambit")
        .log(
            System.Logger.Level.WARNING,
            "The "
                + operation
                + " has finished, but left running: "
                + live.holders()
                + ". Join or stop its work before it ends, or start work that tests share in the"
                + " root: Scope.getRootScope().run(...).");
  }
}
