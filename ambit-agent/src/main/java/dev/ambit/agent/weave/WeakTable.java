package dev.ambit.agent.weave;

import dev.ambit.engine.support.Background;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A concurrent map from objects, by identity and weakly, to values. Reads take no lock. A value
 * that refers to its key keeps it, so an entry should be removed when its work is done.
 */
@InJavaBase
public final class WeakTable {
  private final ConcurrentHashMap<Object, Object> entries = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
  private final AtomicBoolean sweepsAfterCollection = new AtomicBoolean();

  private static final class WeakKey extends WeakReference<Object> {
    private final int hash;

    WeakKey(Object key, ReferenceQueue<Object> queue) {
      super(key, queue);
      hash = System.identityHashCode(key);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object key = get();
      return other == this || (key != null && other instanceof WeakKey that && that.refersTo(key));
    }
  }

  /** Finds a {@link WeakKey} without making a weak reference. */
  private record Probe(Object key) {
    @Override
    public int hashCode() {
      return System.identityHashCode(key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof WeakKey that && that.refersTo(key);
    }
  }

  public @Nullable Object get(Object key) {
    return entries.isEmpty() ? null : entries.get(new Probe(key));
  }

  public void remove(Object key) {
    entries.remove(new Probe(key));
  }

  public void put(Object key, Object value) {
    sweep();
    entries.put(new WeakKey(key, collected), value);
    sweepAfterNextCollection();
  }

  /**
   * Returns the value that the key has afterwards. Unlike {@link #put} it starts no thread, and a
   * collected key's value stays until the next write: so the value must not keep a scope for long.
   */
  public Object putIfAbsent(Object key, Object value) {
    sweep();
    Object earlier = entries.putIfAbsent(new WeakKey(key, collected), value);
    return earlier == null ? value : earlier;
  }

  private void sweep() {
    for (Reference<?> key; (key = collected.poll()) != null; ) {
      entries.remove(key);
    }
  }

  /** So that a table which is no longer written does not keep the scopes of collected keys. */
  private void sweepAfterNextCollection() {
    if (!sweepsAfterCollection.get() && sweepsAfterCollection.compareAndSet(false, true)) {
      Background.whenUnreachable(
          new Object(),
          () -> {
            sweepsAfterCollection.set(false);
            sweep();
            if (!entries.isEmpty()) {
              sweepAfterNextCollection();
            }
          });
    }
  }
}
