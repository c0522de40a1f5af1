package dev.ambit.engine;

import dev.ambit.engine.frames.Cell;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;

/**
 * The cells of an engine whose class loader can go before the threads do, as a WAR's can.
 *
 * <p>A thread that held its cell would keep that loader. So it holds only a handle of the JDK's own
 * class, and this class holds the cell for as long as the thread holds the handle.
 */
final class UnloadableCells {
  private static final Map<WeakReference<Cell>, Cell> KEPT =
      Collections.synchronizedMap(new WeakHashMap<>());
  private static final ThreadLocal<WeakReference<Cell>> HANDLES =
      ThreadLocal.withInitial(UnloadableCells::newHandle);

  private UnloadableCells() {}

  static Cell current() {
    return Objects.requireNonNull(HANDLES.get().get());
  }

  private static WeakReference<Cell> newHandle() {
    Cell cell = new Cell();
    WeakReference<Cell> handle = new WeakReference<>(cell);
    KEPT.put(handle, cell);
    return handle;
  }
}
