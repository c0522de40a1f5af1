package dev.ambit.agent.jdk.pools;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.frames.WeakFrame;
import dev.ambit.engine.operations.OperationState;
import dev.ambit.engine.variables.TaskSlot;
import java.util.concurrent.TimeUnit;

/**
 * How far a chain of timers, each set by work that the one before led to, has outlived its
 * operation. A retry after the response looks just like an evictor that re-arms itself for ever,
 * except that it stops. So a chain keeps its scope for a few rounds and a few seconds of delays,
 * and is then periodic work, which belongs to the root. It is counted and not timed, so load does
 * not change the outcome. A scope with no operation has no end, so there the chain goes on in it
 * for as long as something else keeps it.
 *
 * @param scope the identity hash of the scope that the chain is in, since new scopes inherit this
 */
@InJavaBase
public record Rounds(int scope, int count, long nanos) {
  private static final int FREE_ROUNDS = 5;
  private static final long FREE_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** What the shortest delay counts as, so that a chain without delays ends too. */
  private static final long LEAST_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private static final TaskSlot SLOT = new TaskSlot();

  /** Returns the frame for a timer that is being set in the given one. */
  public static Frame next(Frame frame, long delayNanos) {
    OperationState operation = frame.scope.operation();
    if (frame.scope == ScopeState.ROOT || (operation != null && !operation.hasEnded())) {
      return frame;
    }
    int scope = System.identityHashCode(frame.scope);
    long delay = Math.min(Math.max(delayNanos, LEAST_NANOS), FREE_NANOS);
    if (!(SLOT.in(frame) instanceof Rounds past) || past.scope != scope) {
      return SLOT.with(frame, new Rounds(scope, 1, delay));
    }
    if (past.count < FREE_ROUNDS || past.nanos < FREE_NANOS) {
      return SLOT.with(frame, new Rounds(scope, past.count + 1, past.nanos + delay));
    }
    return operation == null ? new WeakFrame(frame) : WeakFrame.GONE;
  }
}
