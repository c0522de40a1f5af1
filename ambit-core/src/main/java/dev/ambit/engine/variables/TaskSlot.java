package dev.ambit.engine.variables;

import dev.ambit.engine.Host;
import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A variable with one value for each task. Inside a scope its values are part of the frame. */
public class TaskSlot {
  /** Each thread's values in the root, where hand-offs do not capture them. */
  private static final ThreadLocal<@Nullable Box @Nullable []> ROOT_VALUES = new ThreadLocal<>();

  /** The one value that is part of the frame even in the root; see {@link #setCarried}. */
  private static final Key CARRIED = new Key(TaskSlot.class);

  // Each is set before the first such value exists, and spares programs without one a look-up.
  // A thread can meet a value only after the write that made it, so neither need be volatile.
  private static boolean anyRootValue;
  private static boolean anyCarried;

  @SuppressWarnings("this-escape") // A key only refers to its variable.
  private final Key key = new Key(this);

  public TaskSlot() {}

  /** Returns what {@link #peek} needs. */
  public Object key() {
    return key;
  }

  /** As {@link Variable#peek}, for a task's value. */
  public static @Nullable Object peek(Object key, int hash) {
    Frame frame = Cell.current().frame;
    Box box = frame == null ? null : Boxes.first(frame.values, key, hash);
    return box == null ? null : box.constant();
  }

  /** Returns the calling task's value. */
  public @Nullable Object get() {
    Frame frame = Cell.current().frame;
    Box box = BoxTree.find(isRoot(frame) ? rootValues() : Frame.valuesOf(frame), key);
    return box == null ? null : box.constant();
  }

  /** Sets the calling task's value; null unsets it. */
  public void set(@Nullable Object value) {
    Cell cell = Cell.current();
    if (!isRoot(cell.frame)) {
      cell.frame = with(cell.frame, key, value);
      return;
    }
    @Nullable Box[] values = BoxTree.with(rootValues(), key, bind(key, value));
    if (values != Boxes.NONE) {
      anyRootValue = true;
      ROOT_VALUES.set(values);
    } else if (anyRootValue) {
      ROOT_VALUES.set(null);
    }
  }

  /** Returns the value in a frame, which is not the root's. */
  public @Nullable Object in(Frame frame) {
    Box box = BoxTree.find(frame.values, key);
    return box == null ? null : box.constant();
  }

  /** Returns a frame, which is not the root's, with a value set. */
  public Frame with(Frame frame, Object value) {
    return Objects.requireNonNull(with(frame, key, value));
  }

  /** Returns a frame's carried value. */
  public static @Nullable Object carried(@Nullable Frame frame) {
    Box box = anyCarried ? BoxTree.find(Frame.valuesOf(frame), CARRIED) : null;
    return box == null ? null : box.constant();
  }

  /**
   * Sets the value that follows the calling code wherever it goes: across hand-offs even in the
   * root, and into scopes that it enters by hand. It says where captured output goes.
   */
  public static void setCarried(@Nullable Object value) {
    anyCarried = true;
    Cell cell = Cell.current();
    cell.frame = with(cell.frame, CARRIED, value);
  }

  public static @Nullable Frame carryInto(@Nullable Frame target, @Nullable Frame caller) {
    Object carried = carried(caller);
    return carried == null ? target : with(target, CARRIED, carried);
  }

  /** Returns the starting values of a scope that the calling task, in the given frame, makes. */
  public static @Nullable Box[] currentValues(@Nullable Frame frame) {
    @Nullable Box[] values = isRoot(frame) ? visibleInRoot(frame) : Frame.valuesOf(frame);
    return Frame.mirrored ? Mirrors.start(values, frame) : values;
  }

  private static @Nullable Box[] visibleInRoot(@Nullable Frame frame) {
    @Nullable Box[] values = rootValues();
    Map<TaskSlot, Object> adopted = Host.INSTANCE.adoptedRootValues();
    if (!adopted.isEmpty()) {
      for (Map.Entry<TaskSlot, Object> entry : adopted.entrySet()) {
        Key key = entry.getKey().key;
        values = BoxTree.with(values, key, bind(key, entry.getValue()));
      }
    }
    Object carried = carried(frame);
    return carried == null ? values : BoxTree.with(values, CARRIED, bind(CARRIED, carried));
  }

  static boolean isRoot(@Nullable Frame frame) {
    return frame == null || frame.scope == ScopeState.ROOT;
  }

  private static @Nullable Box[] rootValues() {
    @Nullable Box[] values = anyRootValue ? ROOT_VALUES.get() : null;
    return values == null ? Boxes.NONE : values;
  }

  static @Nullable Frame with(@Nullable Frame frame, Key key, @Nullable Object value) {
    @Nullable Box[] old = Frame.valuesOf(frame);
    @Nullable Box[] values = BoxTree.with(old, key, bind(key, value));
    return values == old ? frame : Frame.withValues(frame, values);
  }

  private static @Nullable Box bind(Key key, @Nullable Object value) {
    return value == null ? null : new Box(key, value);
  }
}
