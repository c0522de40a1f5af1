package dev.ambit.web;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Makes the unmodifiable maps that {@link RequestInput} returns. No name has an empty list. */
final class Multimaps {
  private Multimaps() {}

  static <T> void add(Map<String, List<T>> map, String name, T value) {
    requireNonNull(value, "value");
    map.computeIfAbsent(requireNonNull(name, "name"), absent -> new ArrayList<>(1)).add(value);
  }

  /** Copies a map, keeping the order of its names. */
  static <T> Map<String, List<T>> copyOf(Map<String, List<T>> source) {
    return merge(source, Map.of());
  }

  /** Copies a map, joining names that differ only in letter case. */
  static Map<String, List<String>> ignoringCase(Map<String, List<String>> source) {
    Map<String, List<String>> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    addAll(copy, source);
    return freeze(copy);
  }

  /** Returns each name's values in the first map, followed by those in the second. */
  static <T> Map<String, List<T>> merge(Map<String, List<T>> first, Map<String, List<T>> second) {
    if (first.isEmpty() && second.isEmpty()) {
      return Collections.emptyMap();
    }
    Map<String, List<T>> merged = new LinkedHashMap<>();
    addAll(merged, first);
    addAll(merged, second);
    return freeze(merged);
  }

  static <T> void addAll(Map<String, List<T>> target, Map<String, List<T>> source) {
    source.forEach((name, values) -> values.forEach(value -> add(target, name, value)));
  }

  /** Makes a map that nothing else refers to unmodifiable. */
  static <T> Map<String, List<T>> freeze(Map<String, List<T>> map) {
    map.replaceAll((name, values) -> List.copyOf(values));
    return Collections.unmodifiableMap(map);
  }
}
