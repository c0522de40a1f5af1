package dev.ambit.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A scope's identity and state. It is also the frame that code entering from outside starts in. */
public final class ScopeState extends Frame {
  public static final ScopeState ROOT = new ScopeState(Bindings.NONE, null, null);

  /** The {@code Scope} that made this one; other copies of the core keep theirs in a slot. */
  public final @Nullable Object facade;

  /** This scope's own values; see {@link SlotTable}. Null until the first is set. */
  volatile @Nullable Binding @Nullable [] slots;

  /** What scopes made in this one start with; replaced whole by any thread. Null for nothing. */
  private volatile @Nullable Heritage heritage;

  @SuppressWarnings("ArrayRecordComponent") // The table is never written, and never compared.
  private record Heritage(@Nullable OperationState operation, @Nullable Binding[] values) {}

  private static final class Handles {
    static final VarHandle HERITAGE =
        Fields.handle(MethodHandles.lookup(), ScopeState.class, "heritage", Heritage.class);
  }

  private ScopeState(
      @Nullable Binding[] taskValues, @Nullable Heritage heritage, @Nullable Object facade) {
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
  void assignTo(OperationState operation) {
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

  @Nullable Binding[] inherited() {
    Heritage current = heritage;
    return current == null ? Bindings.NONE : current.values;
  }

  /** Sets an inherited value, or removes it if the binding is null. */
  void inherit(Key key, @Nullable Binding binding) {
    Heritage old;
    Heritage next;
    do {
      old = heritage;
      next =
          new Heritage(
              operation(),
              BindingTree.with(old == null ? Bindings.NONE : old.values, key, binding));
    } while (!Handles.HERITAGE.compareAndSet(this, old, next));
  }
}
