package dev.ambit.engine.variables;

import dev.ambit.engine.frames.Cell;
import dev.ambit.engine.frames.ChangeListeners;
import dev.ambit.engine.frames.Frame;
import dev.ambit.engine.frames.WeakFrame;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@link Mirror}s follow tasks.
 *
 * <p>Their owners write them without telling anyone, so while code runs, the thread has the truth
 * and the frame does not. A frame therefore has one of two things. One that was captured has a
 * snapshot: an array with each mirror's value. One that a thread has entered has a {@link Shelf} of
 * that run's own, where the values are put whenever the thread leaves, and found when it returns.
 * The root's shelf is the thread's.
 */
public final class Mirrors {
  private static final Key STATE = new Key(Mirrors.class);
  private static final @Nullable Object[] EMPTY = {};
  private static final ThreadLocal<Shelves> SHELVES = ThreadLocal.withInitial(Shelves::new);

  /** Keeps each mirror for as long as its accessors' class loader lives. */
  private static final ClassValue<List<Mirror>> OWNERS =
      new ClassValue<>() {
        @Override
        protected List<Mirror> computeValue(Class<?> type) {
          return new ArrayList<>();
        }
      };

  /** Replaced whole, under the class's lock. It only grows, so a mirror keeps its position. */
  private static volatile List<Listed> all = List.of();

  private record Listed(WeakReference<Mirror> mirror, boolean makesValues) {}

  /** One thread at a time uses it, as with the frames that refer to it. */
  private static final class Shelf {
    @Nullable Object[] values = EMPTY;
  }

  private static final class Shelves {
    final Shelf root = new Shelf();

    /** For the frames that the thread entered before there was a mirror. */
    final Map<Frame, Shelf> early = new WeakHashMap<>(2);
  }

  private Mirrors() {}

  /** Makes a mirror follow from now on. What its accessors throw passes through. */
  public static void add(Mirror mirror) {
    Listed listed = new Listed(new WeakReference<>(mirror), mirror.makesValues());
    synchronized (Mirrors.class) {
      OWNERS.get(mirror.anchor()).add(mirror);
      List<Listed> next = new ArrayList<>(all);
      next.add(listed);
      all = next;
      if (next.size() == 1) {
        Frame.mirrored = true;
        Runnable unused = ChangeListeners.add((entered, left) -> beginThread(Cell.current()));
      }
    }
  }

  /** A thread's start is the one change of scope that is not a {@link #move}. */
  private static void beginThread(Cell cell) {
    if (!TaskSlot.isRoot(cell.frame) && !(stateOf(cell.frame) instanceof Shelf)) {
      SHELVES.get().root.values = read();
      arrive(cell);
    }
  }

  /** Makes a frame current, with its mirrors' values. */
  public static void move(Cell cell, @Nullable Frame next) {
    Frame left = cell.frame;
    if (cell.muted || (TaskSlot.isRoot(left) && TaskSlot.isRoot(next))) {
      cell.frame = next;
      return;
    }
    cell.muted = true;
    try {
      shelfOf(left).values = read();
      cell.frame = next;
      arrive(cell);
    } finally {
      cell.muted = false;
    }
  }

  private static Shelf shelfOf(@Nullable Frame frame) {
    if (TaskSlot.isRoot(frame)) {
      return SHELVES.get().root;
    } else if (stateOf(frame) instanceof Shelf shelf) {
      return shelf;
    }
    Shelf shelf = new Shelf();
    SHELVES.get().early.put(frame, shelf);
    return shelf;
  }

  private static void arrive(Cell cell) {
    Frame frame = cell.frame;
    Object state = TaskSlot.isRoot(frame) ? SHELVES.get().root : stateOf(frame);
    if (!(state instanceof Shelf)) {
      Shelf early = SHELVES.get().early.remove(frame);
      state = early == null ? state : early;
      cell.frame = TaskSlot.with(frame, STATE, new Shelf());
    }
    @Nullable Object[] values = valuesIn(state);
    List<Listed> mirrors = all;
    for (int i = 0; i < mirrors.size(); i++) {
      Mirror mirror = mirrors.get(i).mirror.get();
      if (mirror != null) {
        mirror.write(i < values.length ? values[i] : null);
      }
    }
    if (TaskSlot.isRoot(frame)) {
      SHELVES.get().root.values = EMPTY;
    }
  }

  /** Returns what a hand-off captures, given a frame and the same without its entry. */
  public static @Nullable Frame snapshot(@Nullable Frame frame, @Nullable Frame plain) {
    // A weak frame stands for a snapshot already.
    return TaskSlot.isRoot(frame) || plain instanceof WeakFrame
        ? plain
        : TaskSlot.with(plain, STATE, valuesFor(frame));
  }

  /**
   * Adds the mirrors to a new scope's starting values. An object that a thread in the root made for
   * itself is left out: every scope that the thread creates would share it.
   */
  static @Nullable Box[] start(@Nullable Box[] others, @Nullable Frame creator) {
    @Nullable Object[] values = valuesFor(creator);
    for (int i = 0; TaskSlot.isRoot(creator) && i < values.length; i++) {
      if (all.get(i).makesValues) {
        values[i] = null;
      }
    }
    return BoxTree.with(others, STATE, new Box(STATE, values));
  }

  private static @Nullable Object[] valuesFor(@Nullable Frame frame) {
    Cell cell = Cell.current();
    if (cell.muted || cell.frame != frame) {
      return valuesIn(stateOf(frame));
    }
    cell.muted = true;
    try {
      return read();
    } finally {
      cell.muted = false;
    }
  }

  private static @Nullable Object[] read() {
    List<Listed> mirrors = all;
    @Nullable Object[] values = new Object[mirrors.size()];
    for (int i = 0; i < values.length; i++) {
      Mirror mirror = mirrors.get(i).mirror.get();
      values[i] = mirror == null ? null : mirror.read();
    }
    return values;
  }

  private static @Nullable Object stateOf(@Nullable Frame frame) {
    Box box = BoxTree.find(Frame.valuesOf(frame), STATE);
    return box == null ? null : box.constant();
  }

  private static @Nullable Object[] valuesIn(@Nullable Object state) {
    if (state instanceof Shelf shelf) {
      return shelf.values;
    }
    return state == null ? EMPTY : (Object[]) state;
  }
}
