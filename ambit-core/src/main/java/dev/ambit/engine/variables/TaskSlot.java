package dev.ambit.engine.variables;

import dev.ambit.engine.Host;
import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.frames.TaskFrame;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A variable with one value for each task. Inside a scope its values are part of the frame. */
public class TaskSlot {
  /** Each thread's values in the root, where hand-offs do not capture them. */
  private static final ThreadLocal<@Nullable Frame> ROOT_VALUES = new ThreadLocal<>();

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
    return in(holder(Cell.current().frame));
  }

  /**
   * Returns the calling task's value if that task set it and nothing has captured it since, and
   * otherwise null. A value that was new when it was set may then be changed in place.
   */
  public @Nullable Object unshared() {
    Frame holder = holder(Cell.current().frame);
    Box box = holder == null ? null : draftedIn(holder);
    return box == null ? null : box.constant();
  }

  /** Sets the calling task's value; null unsets it. */
  public void set(@Nullable Object value) {
    Cell cell = Cell.current();
    Frame frame = cell.frame;
    boolean inRoot = isRoot(frame);
    Frame holder = holder(frame);
    // A thread with no value left in the root must not keep a table, and with it a class loader.
    Box drafted = holder == null || (inRoot && value == null) ? null : draftedIn(holder);
    if (drafted != null) {
      drafted.redraft(value);
      return;
    }
    Frame next = draft(holder, value);
    if (!inRoot) {
      cell.frame = next;
    } else if (next != holder) {
      anyRootValue = true;
      ROOT_VALUES.set(next);
    }
  }

  private @Nullable Box draftedIn(Frame frame) {
    Box box = BoxTree.find(frame.values, key);
    return box != null && box.isOf(TaskFrame.draftOf(frame)) ? box : null;
  }

  /** Returns a draft that has a new box for the value. It may be the given frame. */
  private @Nullable Frame draft(@Nullable Frame frame, @Nullable Object value) {
    Box.Marker begun = TaskFrame.draftOf(frame);
    Box.Marker mark = begun != null ? begun : new Box.Marker(null);
    Box box = value == null ? null : new Box(key, value, mark);
    if (begun != null && box != null && Boxes.putInPlace(Frame.valuesOf(frame), box)) {
      return frame;
    }
    Frame next = withBox(frame, key, box);
    if (next != frame && next instanceof TaskFrame written) {
      written.draft = mark;
    }
    return next;
  }

  /** Returns the value in a frame. */
  public @Nullable Object in(@Nullable Frame frame) {
    Box box = BoxTree.find(Frame.valuesOf(frame), key);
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
    @Nullable Box[] values =
        isRoot(frame) ? visibleInRoot(frame) : Frame.valuesOf(Frame.frozen(frame));
    return Frame.mirrored ? Mirrors.start(values, frame) : values;
  }

  private static @Nullable Box[] visibleInRoot(@Nullable Frame frame) {
    @Nullable Box[] values = Frame.valuesOf(Frame.frozen(holder(frame)));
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

  /** Returns the frame that has the values of the calling task, which is in the given one. */
  private static @Nullable Frame holder(@Nullable Frame current) {
    if (!isRoot(current)) {
      return current;
    }
    return anyRootValue ? ROOT_VALUES.get() : null;
  }

  static @Nullable Frame with(@Nullable Frame frame, Key key, @Nullable Object value) {
    return withBox(frame, key, bind(key, value));
  }

  private static @Nullable Frame withBox(@Nullable Frame frame, Key key, @Nullable Box box) {
    @Nullable Box[] old = Frame.valuesOf(frame);
    @Nullable Box[] values = BoxTree.with(old, key, box);
    return values == old ? frame : Frame.withValues(frame, values);
  }

  private static @Nullable Box bind(Key key, @Nullable Object value) {
    return value == null ? null : new Box(key, value);
  }
}
