package dev.ambit.engine.variables;

import dev.ambit.engine.frames.ScopeState;
import dev.ambit.engine.support.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A scope's own values, shared by its threads.
 *
 * <p>A box never leaves or moves within an array, and is the same object in every later array, so a
 * write to it cannot be lost to growth. Adding one is a compare-and-set on an empty place. Growth
 * first seals the old array's empty places, which sends the adders that it races with to the lock
 * and then to the new array. Readers take no lock.
 *
 * <p>The search for an unset variable ends at an empty place, so only the smallest table may fill
 * up. A larger one counts the room that it has left in a box of its own, since a field for that
 * would make every scope larger.
 */
public final class SlotTable {
  private static final Key ROOM = Key.ofNoVariable();
  private static final Box SEALED = new Box(Key.ofNoVariable(), null);
  private static final VarHandle PLACE = MethodHandles.arrayElementVarHandle(Box[].class);
  private static final VarHandle SLOTS =
      Fields.handle(MethodHandles.lookup(), ScopeState.class, "slots", Box[].class);

  private SlotTable() {}

  static @Nullable Box find(ScopeState scope, Key key) {
    @Nullable Box[] table = scope.slots;
    return table == null ? null : Boxes.find(table, key);
  }

  /** Adds a box unless its key has one, and returns the one that is then in the table. */
  static Box addIfAbsent(ScopeState scope, Box added) {
    while (true) {
      @Nullable Box[] table = scope.slots;
      Box result = table == null ? addFirst(scope, added) : addTo(table, added);
      if (result == null && table != null) {
        result = grow(scope, table, added);
      }
      if (result != null) {
        return result;
      }
    }
  }

  private static @Nullable Box addFirst(ScopeState scope, Box added) {
    @Nullable Box[] table = new Box[Boxes.SMALLEST];
    Boxes.insert(table, added);
    return SLOTS.compareAndSet(scope, (Box[]) null, table) ? added : null;
  }

  private static @Nullable Box addTo(@Nullable Box[] table, Box added) {
    int mask = table.length - 1;
    for (int probe = 0; probe <= mask; probe++) {
      int index = (added.key.hash + probe) & mask;
      Box found = (Box) PLACE.getAcquire(table, index);
      if (found == null) {
        if (table.length > Boxes.SMALLEST && !takeRoom(table)) {
          break;
        }
        found = (Box) PLACE.compareAndExchange(table, index, (Box) null, added);
        if (found == null) {
          return added;
        }
      }
      if (found.key == added.key) {
        return found;
      }
    }
    return null;
  }

  private static boolean takeRoom(@Nullable Box[] table) {
    Box room = Boxes.find(table, ROOM);
    return room != null
        && room.constant() instanceof AtomicInteger left
        && left.getAndDecrement() > 0;
  }

  /** Lets a new table, which is at most half full, become five eighths full. */
  private static @Nullable Box[] withRoom(@Nullable Box[] table) {
    if (table.length > Boxes.SMALLEST) {
      int left = table.length / 8 * 5;
      for (Box box : table) {
        left -= box == null ? 0 : 1;
      }
      Boxes.insert(table, new Box(ROOM, new AtomicInteger(left)));
    }
    return table;
  }

  private static @Nullable Box grow(ScopeState scope, @Nullable Box[] table, Box added) {
    synchronized (table) {
      if (scope.slots != table) {
        return null;
      }
      for (int index = 0; index < table.length; index++) {
        PLACE.compareAndSet(table, index, (Box) null, SEALED);
      }
      Box raced = Boxes.find(table, added.key);
      Box result = raced == null ? added : raced;
      scope.slots = withRoom(Boxes.rebuild(table, added.key, result));
      return result;
    }
  }
}
