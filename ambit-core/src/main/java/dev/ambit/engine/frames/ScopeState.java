package dev.ambit.engine.frames;

import dev.ambit.engine.Host;
import dev.ambit.engine.operations.OperationState;
import dev.ambit.engine.support.Fields;
import dev.ambit.engine.variables.Box;
import dev.ambit.engine.variables.BoxTree;
import dev.ambit.engine.variables.Boxes;
import dev.ambit.engine.variables.Key;
import dev.ambit.engine.variables.SlotTable;
import dev.ambit.engine.variables.TaskSlot;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A scope's identity and state. It is also the frame that code entering from outside starts in. */
public final class ScopeState extends Frame {
  public static final ScopeState ROOT = new ScopeState(Boxes.NONE, null, null);

  /** The {@code Scope} that made this one; other copies of the core keep theirs in a slot. */
  public final @Nullable Object facade;

  /** This scope's own values; see {@link SlotTable}. Null until the first is set. */
  public volatile @Nullable Box @Nullable [] slots;

  /** What scopes made in this one start with; replaced whole by any thread. Null for nothing. */
  private volatile @Nullable Heritage heritage;

  @SuppressWarnings("ArrayRecordComponent") // The table is never written, and never compared.
  private record Heritage(@Nullable OperationState operation, @Nullable Box[] values) {}

  private static final class Handles {
    static final VarHandle HERITAGE =
        Fields.handle(MethodHandles.lookup(), ScopeState.class, "heritage", Heritage.class);
  }

  private ScopeState(
      @Nullable Box[] taskValues, @Nullable Heritage heritage, @Nullable Object facade) {
    super(taskValues);
    this.facade = facade;
    if (heritage != null) {
      this.heritage = heritage;
    }
  }

  /** Makes a scope that starts with the calling code's task values and inherited state. */
  public static ScopeState create(@Nullable Object facade) {
    Host.INSTANCE.prepareForScopes();
    Frame creator = Cell.current().frame;
    return new ScopeState(TaskSlot.currentValues(creator), scopeOf(creator).heritage, facade);
  }

  /** Returns the calling code's scope. */
  public static ScopeState current() {
    return scopeOf(Cell.current().frame);
  }

  /** Returns the operation that this scope is part of, if any. */
  public @Nullable OperationState operation() {
    Heritage current = heritage;
    return current == null ? null : current.operation;
  }

  /** Makes this scope, which nothing else has seen yet, the first of an operation. */
  public void assignTo(OperationState operation) {
    heritage = new Heritage(operation, inherited());
  }

  /** Returns the frame in which a cell's thread would run, if it entered this scope now. */
  public @Nullable Frame frameFor(Cell cell) {
    Frame caller = cell.capture();
    if (scopeOf(caller) == this) {
      return caller;
    }
    return TaskSlot.carryInto(this == ROOT ? null : this, caller);
  }

  public @Nullable Box[] inherited() {
    Heritage current = heritage;
    return current == null ? Boxes.NONE : current.values;
  }

  /** Sets an inherited value, or removes it if the box is null. */
  public void inherit(Key key, @Nullable Box box) {
    Heritage old;
    Heritage next;
    do {
      old = heritage;
      next =
          new Heritage(operation(), BoxTree.with(old == null ? Boxes.NONE : old.values, key, box));
    } while (!Handles.HERITAGE.compareAndSet(this, old, next));
  }
}
