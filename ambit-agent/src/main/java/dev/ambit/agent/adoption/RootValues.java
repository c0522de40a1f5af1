package dev.ambit.agent.adoption;

import dev.ambit.agent.weave.InJavaBase;
import dev.ambit.engine.variables.TaskSlot;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Which adopted thread locals each thread has set in the root, so that its new scopes can start
 * with their values. An initial value does not count: it is often a mutable object that requests
 * fill and remove, and all the scopes that the thread creates would share it.
 */
@InJavaBase
final class RootValues extends InheritableThreadLocal<@Nullable Map<Adopted, Boolean>> {
  private static final RootValues SET = new RootValues();

  private RootValues() {}

  @Override
  protected @Nullable Map<Adopted, Boolean> childValue(@Nullable Map<Adopted, Boolean> parents) {
    if (parents == null) {
      return null;
    }
    Map<Adopted, Boolean> inherited = new WeakHashMap<>(4);
    for (Adopted adopted : parents.keySet()) {
      if (adopted.inheritable) {
        inherited.put(adopted, true);
      }
    }
    return inherited.isEmpty() ? null : inherited;
  }

  static void note(Adopted adopted, boolean isSet) {
    Map<Adopted, Boolean> set = SET.get();
    if (isSet) {
      if (set == null) {
        set = new WeakHashMap<>(4);
        SET.set(set);
      }
      set.put(adopted, true);
    } else if (set != null) {
      set.remove(adopted);
    }
  }

  static Map<TaskSlot, Object> ofThisThread() {
    Map<Adopted, Boolean> set = SET.get();
    if (set == null || set.isEmpty()) {
      return Map.of();
    }
    Map<TaskSlot, Object> values = new HashMap<>();
    for (Adopted adopted : set.keySet()) {
      ThreadLocal<?> variable = adopted.get();
      Object stored =
          variable == null
              ? null
              : adopted.stored(ThreadLocalAccess.storedValue(variable), Thread.currentThread());
      if (stored != null) {
        values.put(adopted.slot, stored);
      }
    }
    return values;
  }
}
