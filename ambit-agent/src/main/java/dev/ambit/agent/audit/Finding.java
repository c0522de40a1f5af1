package dev.ambit.agent.audit;

import java.util.ArrayList;
import java.util.List;

/**
 * One paragraph of the audit's file.
 *
 * @param key the line by which an earlier run's copy of it is recognised
 */
record Finding(String key, List<String> lines) {
  /** Returns one or more lines of rules, after their evidence. */
  static Finding rule(String rules, String summary, List<String> evidence) {
    List<String> lines = new ArrayList<>(note(summary, evidence).lines);
    List<String> own = rules.lines().toList();
    lines.addAll(own);
    return new Finding(own.get(0), lines);
  }

  /** Returns what is only a comment. The summary must be the same in each run. */
  static Finding note(String summary, List<String> evidence) {
    List<String> lines = new ArrayList<>(List.of(comment(summary)));
    evidence.forEach(line -> lines.add(comment("  " + line)));
    return new Finding(lines.get(0), lines);
  }

  /** A name from a class file may hold anything. */
  private static String comment(String text) {
    return "# " + text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
  }

  boolean isNote() {
    return key.startsWith("#");
  }
}
