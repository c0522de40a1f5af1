package dev.ambit.agent.ambient;

import static java.util.Objects.requireNonNull;

import dev.ambit.agent.jdk.internal.misc.Unsafe;
import dev.ambit.agent.weave.InJavaBase;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * An isolated scope's system properties: its own changes, over the root's present ones.
 *
 * <p>A copy would be simpler, but static initialisers and shared fixtures run in the root, and the
 * scope that caused one to run expects to see the properties that it set. {@code Properties} keeps
 * its map private, so the table forwards its methods to an {@link OverlayMap}. A clone or a
 * serialised copy is a plain {@code Properties}.
 */
@SuppressWarnings({"serial", "UnsynchronizedOverridesSynchronized"}) // As in Properties itself.
@InJavaBase
public final class PropertyOverlay extends Properties {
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

  /** Returns what takes the calls of a map's methods on any properties, if not they themselves. */
  public static @Nullable OverlayMap viewOf(Properties properties) {
    return properties instanceof PropertyOverlay overlay ? overlay.view : null;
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
  public synchronized boolean equals(@Nullable Object other) {
    return other == this || view.equals(other);
  }
}
