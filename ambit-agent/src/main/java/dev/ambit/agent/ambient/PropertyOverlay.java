package dev.ambit.agent.ambient;

import static java.util.Objects.requireNonNull;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import dev.ambit.agent.weave.InJavaBase;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An isolated scope's system properties: its own changes, over the root's present ones.
 *
 * <p>A copy would be simpler, but static initialisers and shared fixtures run in the root, and the
 * scope that caused one to run expects to see the properties that it set. {@code Properties} keeps
 * its map private, so each method that uses the map is pointed at an {@link OverlayMap}. A clone or
 * a serialised copy is a plain {@code Properties}.
 */
@SuppressWarnings({"serial", "UnsynchronizedOverridesSynchronized"}) // As in Properties itself.
@InJavaBase
final class PropertyOverlay extends Properties {
  private static final long DEFAULTS =
      Unsafe.getUnsafe().objectFieldOffset(Properties.class, "defaults");

  private final Properties process;
  private final OverlayMap view;

  PropertyOverlay(Properties process) {
    this(process, new ConcurrentHashMap<>());
  }

  private PropertyOverlay(Properties process, Map<Object, Object> changes) {
    super((Properties) Unsafe.getUnsafe().getReferenceAcquire(process, DEFAULTS));
    this.process = process;
    this.view = new OverlayMap(process, changes);
  }

  /** Returns an overlay that starts with this one's changes. */
  synchronized PropertyOverlay branch() {
    return new PropertyOverlay(process, new ConcurrentHashMap<>(view.changes));
  }

  /**
   * Returns an overlay with these same changes over the root's present object. This one stays over
   * its own, since the root's may by now be built on it.
   */
  PropertyOverlay over(Properties present) {
    return present == process ? this : new PropertyOverlay(present, view.changes);
  }

  @Override
  public @Nullable String getProperty(String key) {
    Object own = view.changes.get(key);
    if (own == null) {
      return process.getProperty(key);
    }
    return own instanceof String text ? text : defaults == null ? null : defaults.getProperty(key);
  }

  @Override
  public synchronized Object clone() {
    Properties copy = new Properties(defaults);
    copy.putAll(view);
    return copy;
  }

  private Object writeReplace() {
    return clone();
  }

  @Override
  public int size() {
    return view.size();
  }

  @Override
  public boolean isEmpty() {
    return view.isEmpty();
  }

  @Override
  public Enumeration<Object> keys() {
    return Collections.enumeration(view.keySet());
  }

  @Override
  public Enumeration<Object> elements() {
    return Collections.enumeration(view.values());
  }

  @Override
  public boolean contains(Object value) {
    return containsValue(value);
  }

  @Override
  public boolean containsValue(Object value) {
    return view.containsValue(requireNonNull(value));
  }

  @Override
  public boolean containsKey(Object key) {
    return view.containsKey(key);
  }

  @Override
  public @Nullable Object get(Object key) {
    return view.get(key);
  }

  @Override
  public @Nullable Object getOrDefault(Object key, @Nullable Object fallback) {
    return view.getOrDefault(key, fallback);
  }

  @Override
  public Set<Object> keySet() {
    return view.keySet();
  }

  @Override
  public Collection<Object> values() {
    return view.values();
  }

  @Override
  public Set<Map.Entry<Object, Object>> entrySet() {
    return view.entrySet();
  }

  @Override
  public synchronized @Nullable Object put(Object key, Object value) {
    return view.put(key, value);
  }

  @Override
  public synchronized @Nullable Object remove(Object key) {
    return view.remove(key);
  }

  @Override
  public synchronized boolean remove(Object key, Object value) {
    return view.remove(key, value);
  }

  @Override
  public synchronized void putAll(Map<?, ?> all) {
    view.putAll(all);
  }

  @Override
  public synchronized void clear() {
    view.clear();
  }

  @Override
  public synchronized @Nullable Object putIfAbsent(Object key, Object value) {
    return view.putIfAbsent(key, value);
  }

  @Override
  public synchronized @Nullable Object replace(Object key, Object value) {
    return view.replace(key, value);
  }

  @Override
  public synchronized boolean replace(Object key, Object expected, Object value) {
    return view.replace(key, expected, value);
  }

  @Override
  public synchronized void replaceAll(BiFunction<? super Object, ? super Object, ?> function) {
    view.replaceAll(function);
  }

  @Override
  public synchronized void forEach(BiConsumer<? super Object, ? super Object> action) {
    view.forEach(action);
  }

  @Override
  public synchronized @Nullable Object computeIfAbsent(
      Object key, Function<? super Object, ?> function) {
    return view.computeIfAbsent(key, function);
  }

  @Override
  public synchronized @Nullable Object computeIfPresent(
      Object key, BiFunction<? super Object, ? super Object, ?> function) {
    return view.computeIfPresent(key, function);
  }

  @Override
  public synchronized @Nullable Object compute(
      Object key, BiFunction<? super Object, ? super Object, ?> function) {
    return view.compute(key, function);
  }

  @Override
  public synchronized @Nullable Object merge(
      Object key, Object value, BiFunction<? super Object, ? super Object, ?> function) {
    return view.merge(key, value, function);
  }

  @Override
  public synchronized boolean equals(@Nullable Object other) {
    return other == this || view.equals(other);
  }

  @Override
  public synchronized int hashCode() {
    return view.hashCode();
  }

  @Override
  public synchronized String toString() {
    return view.toString();
  }
}
