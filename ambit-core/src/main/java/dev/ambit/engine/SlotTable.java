package dev.ambit.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A scope's own values, shared by its threads.
 *
 * <p>A binding never leaves or moves within an array, and is the same object in every later array,
 * so a write to it cannot be lost to growth. Adding one is a compare-and-set on an empty place.
 * Growth first seals the old array's empty places, which sends the adders that it races with to the
 * lock and then to the new array. Readers take no lock.
 *
 * <p>The search for an unset variable ends at an empty place, so only the smallest table may fill
 * up. A larger one counts the room that it has left in a binding of its own, since a field for that
 * would make every scope larger.
 */
final class SlotTable {
  private static final Key ROOM = Key.ofNoVariable();
  private static final Binding SEALED = new Binding(Key.ofNoVariable(), null);
  private static final VarHandle PLACE = MethodHandles.arrayElementVarHandle(Binding[].class);
  private static final VarHandle SLOTS =
      Fields.handle(MethodHandles.lookup(), ScopeState.class, "slots", Binding[].class);

  private SlotTable() {}

  static @Nullable Binding find(ScopeState scope, Key key) {
    @Nullable Binding[] table = scope.slots;
    return table == null ? null : Bindings.find(table, key);
  }

  /** Adds a binding unless its key has one, and returns the one that is then in the table. */
  static Binding addIfAbsent(ScopeState scope, Binding added) {
    while (true) {
      @Nullable Binding[] table = scope.slots;
      Binding result = table == null ? addFirst(scope, added) : addTo(table, added);
      if (result == null && table != null) {
        result = grow(scope, table, added);
      }
      if (result != null) {
        return result;
      }
    }
  }

  private static @Nullable Binding addFirst(ScopeState scope, Binding added) {
    @Nullable Binding[] table = new Binding[Bindings.SMALLEST];
    Bindings.insert(table, added);
    return SLOTS.compareAndSet(scope, (Binding[]) null, table) ? added : null;
  }

  private static @Nullable Binding addTo(@Nullable Binding[] table, Binding added) {
    int mask = table.length - 1;
    for (int probe = 0; probe <= mask; probe++) {
      int index = (added.key.hash + probe) & mask;
      Binding found = (Binding) PLACE.getAcquire(table, index);
      if (found == null) {
        if (table.length > Bindings.SMALLEST && !takeRoom(table)) {
          break;
        }
        found = (Binding) PLACE.compareAndExchange(table, index, (Binding) null, added);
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

  private static boolean takeRoom(@Nullable Binding[] table) {
    Binding room = Bindings.find(table, ROOM);
    return room != null
        && room.constant() instanceof AtomicInteger left
        && left.getAndDecrement() > 0;
  }

  /** Lets a new table, which is at most half full, become five eighths full. */
  private static @Nullable Binding[] withRoom(@Nullable Binding[] table) {
    if (table.length > Bindings.SMALLEST) {
      int left = table.length / 8 * 5;
      for (Binding binding : table) {
        left -= binding == null ? 0 : 1;
      }
      Bindings.insert(table, new Binding(ROOM, new AtomicInteger(left)));
    }
    return table;
  }

  private static @Nullable Binding grow(
      ScopeState scope, @Nullable Binding[] table, Binding added) {
    synchronized (table) {
      if (scope.slots != table) {
        return null;
      }
      for (int index = 0; index < table.length; index++) {
        PLACE.compareAndSet(table, index, (Binding) null, SEALED);
      }
      Binding raced = Bindings.find(table, added.key);
      Binding result = raced == null ? added : raced;
      scope.slots = withRoom(Bindings.rebuild(table, added.key, result));
      return result;
    }
  }
}
