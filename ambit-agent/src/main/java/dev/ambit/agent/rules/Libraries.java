package dev.ambit.agent.rules;

import dev.ambit.agent.weave.Transformer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The tables that are read, and their helpers defined, only when their library loads. */
public final class Libraries {
  /** The build writes this: each {@code loads-with} line, with its table's path as its word. */
  public static final String INDEX = "libraries/index.rules";

  /** No prefix is shorter. */
  static final int KEY_LENGTH = 8;

  /** The tables' prefixes, by how those begin and then by the table's path. Never changed. */
  private final Map<String, Map<String, String[]>> prefixes = new HashMap<>();

  private final Map<String, List<Feature>> tables = new ConcurrentHashMap<>();

  Libraries() {
    for (Row row : Row.readAll(INDEX)) {
      String[] all = prefixesIn(row.rest());
      for (String prefix : all) {
        Map<String, String[]> near = prefixes.getOrDefault(keyOf(prefix), new HashMap<>(2));
        near.put(row.word(), all);
        prefixes.put(keyOf(prefix), near);
      }
    }
  }

  static String[] prefixesIn(String list) {
    return list.replace("*", "").replace('.', '/').split(",", -1);
  }

  private static String keyOf(String name) {
    return name.substring(0, Math.min(KEY_LENGTH, name.length()));
  }

  /** Returns the features of the tables that are for a class's library. */
  List<Feature> of(String className) {
    Map<String, String[]> near = prefixes.get(keyOf(className));
    if (near == null) {
      return List.of();
    }
    List<Feature> found = new ArrayList<>(0);
    for (Map.Entry<String, String[]> table : near.entrySet()) {
      if (Transformer.startsWithAny(className, table.getValue())) {
        if (!tables.containsKey(table.getKey())) {
          tables.putIfAbsent(table.getKey(), Table.read(table.getKey(), ""));
        }
        found.addAll(tables.getOrDefault(table.getKey(), List.of()));
      }
    }
    return found;
  }
}
