package dev.ambit.agent.adoption;

import dev.ambit.agent.rules.ThreadCell;
import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.variables.TaskSlot;
import java.lang.ref.WeakReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A thread local whose values, inside a scope, are task values. It does not keep the thread local.
 */
@InJavaBase
public final class Adopted extends WeakReference<ThreadLocal<?>> {
  /** Stands for null where having no value would make an initial one. */
  private static final Object NULL = new Object();

  final TaskSlot slot = new TaskSlot();
  final int hash;
  final boolean hasInitialValue;
  final boolean inheritable;

  /** Given a value, returns what another task should have in its place. */
  private final @Nullable Function<Object, @Nullable Object> copier;

  /**
   * A mutable value, of which each task must have its own copy as of its hand-off. A hand-off runs
   * no code, so the owner makes a copy for earlier hand-offs whenever it is about to get the value
   * again, and goes on with a new holder.
   */
  private static final class Copied {
    final Object live;
    final long owner;

    // Guarded by this.
    boolean superseded;
    @Nullable Object earlier;

    Copied(Object live, Thread owner) {
      this.live = live;
      this.owner = owner.getId();
    }
  }

  Adopted(ThreadLocal<?> variable, @Nullable Function<Object, @Nullable Object> copier) {
    super(variable);
    this.hash = ThreadLocalAccess.hashOf(variable);
    this.hasInitialValue = ThreadLocalAccess.overrides(variable, "initialValue");
    this.inheritable = variable instanceof InheritableThreadLocal;
    this.copier = copier;
  }

  @Nullable Object read(ThreadLocal<?> variable) {
    Object stored = slot.get();
    if (stored == null && hasInitialValue) {
      return write(ThreadLocalAccess.initialValue(variable));
    }
    if (copier != null && stored instanceof Copied copied) {
      return readCopy(copied, copier);
    }
    return stored == NULL ? null : stored;
  }

  private @Nullable Object readCopy(Copied copied, Function<Object, @Nullable Object> copy) {
    synchronized (copied) {
      Object source = copied.superseded ? copied.earlier : copied.live;
      Object made = source == null ? null : copy.apply(source);
      if (made == copied.live) {
        return made;
      } else if (copied.superseded || copied.owner != Thread.currentThread().getId()) {
        return write(made);
      }
      copied.earlier = made;
      copied.superseded = true;
      return write(copied.live);
    }
  }

  @Nullable Object write(@Nullable Object value) {
    slot.set(stored(value, Thread.currentThread()));
    return value;
  }

  /** Returns the task value that stands for a thread's value. */
  @Nullable Object stored(@Nullable Object value, Thread owner) {
    if (value == null) {
      return hasInitialValue ? NULL : null;
    }
    return copier == null ? value : new Copied(value, owner);
  }

  /** Replaces the value that a new thread has from its creator by the thread local's choice. */
  void giveChildValue(Thread child, ThreadCell childsCell) {
    if (!(get() instanceof InheritableThreadLocal<?> variable) || slot.get() == null) {
      return;
    }
    Object value = stored(ThreadLocalAccess.childValue(variable, read(variable)), child);
    // A slot writes the calling thread's frame, so the child's takes its place for a moment.
    ThreadCell cell = ThreadCell.mine();
    Frame own = cell.frame;
    cell.frame = childsCell.frame;
    try {
      slot.set(value);
      childsCell.frame = cell.frame;
    } finally {
      cell.frame = own;
    }
  }
}
