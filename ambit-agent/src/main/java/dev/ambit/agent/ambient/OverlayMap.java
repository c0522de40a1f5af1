package dev.ambit.agent.ambient;

import static java.util.Objects.requireNonNull;

import dev.ambit.agent.weave.InJavaBase;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Changes over a map that is only read. An iteration sees the entries as they were at its start.
 */
@InJavaBase
final class OverlayMap extends AbstractMap<Object, Object> {
  private static final Object REMOVED = new Object();

  final Map<Object, Object> changes;
  private final Map<Object, Object> base;

  /** Reads and writes the map of changes, which must be thread-safe. */
  OverlayMap(Map<Object, Object> base, Map<Object, Object> changes) {
    this.base = base;
    this.changes = changes;
  }

  @Override
  public @Nullable Object get(Object key) {
    return visible(key, changes.get(key));
  }

  @Override
  public boolean containsKey(Object key) {
    return get(key) != null;
  }

  @Override
  public @Nullable Object put(Object key, Object value) {
    return visible(key, changes.put(key, requireNonNull(value)));
  }

  @Override
  public @Nullable Object remove(Object key) {
    return put(key, REMOVED);
  }

  private @Nullable Object visible(Object key, @Nullable Object change) {
    return change == null ? base.get(key) : change == REMOVED ? null : change;
  }

  private Map<Object, Object> snapshot() {
    Map<Object, Object> all = new HashMap<>(base);
    for (Map.Entry<Object, Object> change : changes.entrySet()) {
      if (change.getValue() == REMOVED) {
        all.remove(change.getKey());
      } else {
        all.put(change.getKey(), change.getValue());
      }
    }
    return all;
  }

  @Override
  public Set<Map.Entry<Object, Object>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return snapshot().size();
      }

      @Override
      public Iterator<Map.Entry<Object, Object>> iterator() {
        return new Entries();
      }
    };
  }

  private final class Entries implements Iterator<Map.Entry<Object, Object>> {
    private final Iterator<Map.Entry<Object, Object>> source = snapshot().entrySet().iterator();
    private @Nullable Object lastKey;

    @Override
    public boolean hasNext() {
      return source.hasNext();
    }

    @Override
    @SuppressWarnings("serial") // As the JDK's own entries, it cannot be serialised.
    public Map.Entry<Object, Object> next() {
      Map.Entry<Object, Object> entry = source.next();
      lastKey = entry.getKey();
      return new SimpleEntry<>(entry) {
        @Override
        public Object setValue(Object value) {
          put(getKey(), value);
          return super.setValue(value);
        }
      };
    }

    @Override
    public void remove() {
      source.remove();
      OverlayMap.this.remove(requireNonNull(lastKey));
    }
  }
}
