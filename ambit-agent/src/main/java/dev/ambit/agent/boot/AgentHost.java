package dev.ambit.agent.boot;

import dev.ambit.agent.ambient.Isolation;
import dev.ambit.agent.ambient.KeptStreams;
import dev.ambit.agent.ambient.LateHooks;
import dev.ambit.agent.ambient.Locales;
import dev.ambit.agent.ambient.OutputCapture;
import dev.ambit.agent.ambient.Zones;
import dev.ambit.agent.fibers.FiberThreads;
import dev.ambit.agent.jdk.threads.AllThreads;
import dev.ambit.agent.jdk.threads.ThreadCell;
import dev.ambit.agent.rules.Unheard;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.Cell;
import dev.ambit.engine.Frame;
import dev.ambit.engine.Host;
import dev.ambit.engine.InlineThread;
import dev.ambit.engine.OperationState;
import dev.ambit.engine.ScopeState;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The engine's surroundings under the agent. The engine finds this class by its name. */
@InJavaBase
public final class AgentHost extends Host {
  private static final Locale LOCALE_AT_START = Locale.getDefault();

  private static @Nullable Runnable initialiserGuard;
  private static @Nullable Consumer<Class<?>> threadSubclassWeaver;
  private static @Nullable LateHooks lateHooks;
  private static volatile boolean prepared;
  private static volatile boolean canIsolate;

  public AgentHost() {}

  /** Gives the run time the services that it needs of the weaver. Only the first call counts. */
  public static synchronized void connect(
      Runnable guard, Consumer<Class<?>> subclassWeaver, LateHooks late) {
    if (initialiserGuard == null) {
      initialiserGuard = guard;
      threadSubclassWeaver = subclassWeaver;
      lateHooks = late;
    }
  }

  public static LateHooks lateHooks() {
    return Objects.requireNonNull(lateHooks);
  }

  /** Called on each thread that loads a class. */
  public static void noteTransformerCall() {
    ThreadCell cell = ThreadCell.of(Thread.currentThread());
    if (cell != null) {
      cell.keptByJvm = true;
    }
  }

  public static void hookRunMethodOf(Class<?> threadClass) {
    Objects.requireNonNull(threadSubclassWeaver).accept(threadClass);
  }

  @Override
  public Cell cell() {
    return ThreadCell.mine();
  }

  @Override
  public ScopeState scopeOf(Thread thread) {
    ThreadCell cell = ThreadCell.of(thread);
    return cell == null ? ScopeState.ROOT : cell.scope();
  }

  @Override
  public void prepareForScopes() {
    if (!prepared) {
      prepare();
    }
  }

  private static synchronized void prepare() {
    if (!prepared) {
      Objects.requireNonNull(initialiserGuard).run();
      lateHooks().applyDefaults();
      Locales.adoptRoots(LOCALE_AT_START);
      Zones.adoptRoots();
      prepared = true;
    }
  }

  @Override
  public void isolate() {
    prepareForIsolation();
    Isolation.isolate(ScopeState.current());
  }

  @Override
  public String captureOutput(Runnable body) {
    prepareForIsolation();
    return OutputCapture.of(body);
  }

  private static void prepareForIsolation() {
    if (canIsolate) {
      return;
    }
    Object saved = Unheard.enterRoot();
    try {
      synchronized (AgentHost.class) {
        if (!canIsolate) {
          prepare();
          Isolation.warmUp();
          lateHooks().applyIsolation();
          KeptStreams.takeOver();
          canIsolate = true;
        }
      }
    } finally {
      Unheard.exit(saved);
    }
  }

  @Override
  public @Nullable InlineThread newInlineThread(Runnable body) {
    return FiberThreads.newInline(body);
  }

  @Override
  public void startFiberThread(Thread thread) {
    FiberThreads.start(thread);
  }

  @Override
  public List<Thread> threadsIn(OperationState operation) {
    List<Thread> inside = new ArrayList<>();
    for (Thread thread : AllThreads.list()) {
      ThreadCell cell = ThreadCell.of(thread);
      if (cell != null && Frame.scopeOf(cell.frame).operation() == operation) {
        inside.add(thread);
      }
    }
    return inside;
  }
}
