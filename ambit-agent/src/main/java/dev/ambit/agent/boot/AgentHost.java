package dev.ambit.agent.boot;

import dev.ambit.agent.adoption.Adoptions;
import dev.ambit.agent.ambient.AmbientState;
import dev.ambit.agent.ambient.AmbientState.Part;
import dev.ambit.agent.ambient.Isolation;
import dev.ambit.agent.ambient.OutputCapture;
import dev.ambit.agent.fibers.FiberThreads;
import dev.ambit.agent.jdk.threads.AllThreads;
import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.agent.workers.LoopEntries;
import dev.ambit.agent.workers.WorkerLoop;
import dev.ambit.engine.Host;
import dev.ambit.engine.InlineThread;
import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.operations.OperationState;
import dev.ambit.engine.variables.TaskSlot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The engine's surroundings under the agent. The engine finds this class by its name. */
@InJavaBase
public final class AgentHost extends Host {
  public AgentHost() {}

  @Override
  public Cell cell() {
    return ThreadCell.mine();
  }

  @Override
  public ScopeState scopeOf(Thread thread) {
    ThreadCell cell = ThreadCell.of(thread);
    return cell == null || WorkerLoop.reasonOf(cell) != null ? ScopeState.ROOT : cell.scope();
  }

  @Override
  public void prepareForScopes() {
    AmbientState.require(Part.DEFAULTS);
  }

  @Override
  public boolean adopt(ThreadLocal<?> variable) {
    return Adoptions.adoptInUse(variable);
  }

  @Override
  public Map<TaskSlot, Object> adoptedRootValues() {
    return Adoptions.rootValues();
  }

  @Override
  public void isolate() {
    AmbientState.require(Part.ISOLATION);
    Isolation.isolate(ScopeState.current());
  }

  @Override
  public String captureOutput(Runnable body) {
    AmbientState.require(Part.ISOLATION);
    return OutputCapture.of(body);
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
  public Map<Thread, String> sharedThreads() {
    Map<Thread, String> shared = new HashMap<>();
    for (Thread thread : AllThreads.list()) {
      ThreadCell cell = ThreadCell.of(thread);
      String loop = cell == null ? null : WorkerLoop.reasonOf(cell);
      String reason = loop != null || cell == null ? loop : cell.givenToRoot;
      if (reason != null) {
        shared.put(thread, reason);
      }
    }
    return shared;
  }

  @Override
  public boolean leadsToWorkerLoop(Class<?> taskType) {
    return LoopEntries.includeTask(taskType);
  }

  @Override
  public Map<OperationState, List<Thread>> threadsByOperation() {
    Map<OperationState, List<Thread>> inside = new HashMap<>();
    for (Thread thread : AllThreads.list()) {
      ThreadCell cell = ThreadCell.of(thread);
      OperationState operation = cell == null ? null : Frame.scopeOf(cell.frame).operation();
      if (operation != null) {
        inside.computeIfAbsent(operation, first -> new ArrayList<>()).add(thread);
      }
    }
    return inside;
  }
}
