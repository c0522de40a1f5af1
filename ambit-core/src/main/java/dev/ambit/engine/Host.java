package dev.ambit.engine;

import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.operations.OperationState;
import dev.ambit.engine.support.Background;
import dev.ambit.engine.variables.TaskSlot;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the engine needs from its surroundings, and does differently under the agent. */
public abstract class Host {
  /** Raise this whenever a signature of the engine that other packages use changes. */
  public static final int LINKAGE = 5;

  /** Whether this is the agent's copy of the engine. */
  public static final boolean AGENT = Host.class.getModule() == Object.class.getModule();

  /** The only instance. */
  public static final Host INSTANCE = AGENT ? agentHost() : new Standalone();

  protected Host() {}

  /** Returns the calling thread's cell. */
  public abstract Cell cell();

  /** Returns the scope that a thread belongs to. */
  public abstract ScopeState scopeOf(Thread thread);

  /** Returns the threads that are now running in each operation, as far as they can be seen. */
  public Map<OperationState, List<Thread>> threadsByOperation() {
    return Map.of();
  }

  /** Returns the live threads that were taken out of a scope to serve everyone, each with why. */
  public Map<Thread, String> sharedThreads() {
    return Map.of();
  }

  /** Returns whether the tasks of a class run a loop that may serve everyone. */
  public boolean leadsToWorkerLoop(Class<?> taskType) {
    return false;
  }

  /** Called before each scope is made. */
  public abstract void prepareForScopes();

  /** Keeps a thread local's values in frames from now on, or returns false if it cannot. */
  public boolean adopt(ThreadLocal<?> variable) {
    return false;
  }

  /** Returns what the calling thread, which is in the root, has set in adopted thread locals. */
  public Map<TaskSlot, Object> adoptedRootValues() {
    return Map.of();
  }

  /** Gives the current scope, which is not the root, its own streams, properties and handler. */
  public void isolate() {
    throw needsAgent("Ambient.isolate()");
  }

  /** Runs a body, and returns what it and the work that it hands off print. */
  public String captureOutput(Runnable body) {
    throw needsAgent("Ambient.captureOutput()");
  }

  /** Returns an unstarted thread for a fiber, or null if the inline switch is not to be had. */
  public @Nullable InlineThread newInlineThread(Runnable body) {
    return null;
  }

  /** Starts a fiber's virtual thread in the root, and without a hold on any operation. */
  public void startFiberThread(Thread thread) {
    thread.start();
  }

  /** Refuses a caller that was compiled against another version of the engine. */
  public static void link(int linkage) {
    if (linkage != LINKAGE) {
      throw new LinkageError(
          "Ambit's jars are of versions that do not fit together (linkage "
              + linkage
              + " against "
              + LINKAGE
              + "). Use the same version of ambit-agent.jar, ambit-core and every other Ambit jar.");
    }
  }

  /** Throws unless the agent is active. */
  public static void requireAgent(String feature) {
    if (!AGENT) {
      throw needsAgent(feature);
    }
  }

  private static IllegalStateException needsAgent(String feature) {
    return new IllegalStateException(
        feature + " needs Ambit's agent. Start the JVM with -javaagent:/path/to/ambit-agent.jar");
  }

  private static Host agentHost() {
    try {
      return Class.forName("java.lang.AmbitAgentHost")
          .asSubclass(Host.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("ambit-agent.jar is incomplete", e);
    }
  }

  private static final class Standalone extends Host {
    private static final ThreadLocal<Cell> CELLS = ThreadLocal.withInitial(Cell::new);

    @Override
    public Cell cell() {
      return Background.ENGINE_IS_PERMANENT ? CELLS.get() : UnloadableCells.current();
    }

    @Override
    public ScopeState scopeOf(Thread thread) {
      return ScopeState.ROOT;
    }

    @Override
    public void prepareForScopes() {}
  }
}
