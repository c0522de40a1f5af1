package dev.ambit.benchmarks.report;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** One section's Markdown tables. Each row is printed as soon as it is measured. */
final class Sheet {
  private final StringBuilder text = new StringBuilder();

  void table(String... headings) {
    text.append(text.isEmpty() ? "" : "\n");
    row((Object[]) headings);
    text.append("|---".repeat(headings.length)).append("|\n");
  }

  void row(Object... cells) {
    String row =
        Arrays.stream(cells)
            .map(cell -> cell instanceof Double number ? Figure.number(number) : cell.toString())
            .collect(Collectors.joining(" | ", "| ", " |"));
    System.out.println(row);
    text.append(row).append('\n');
  }

  void line(String sentence) {
    System.out.println(sentence);
    text.append(sentence).append('\n');
  }

  /** Says how many times cheaper Ambit is than a peer, and whether that reaches a target. */
  static String advantage(double peer, double ambit, double target) {
    if (Double.isNaN(peer)) {
      return "no peer";
    }
    if (peer <= 0) {
      return "within noise";
    }
    if (ambit <= 0) {
      return "no added time";
    }
    return verdict(Figure.number(peer / ambit) + "x", peer / ambit >= target);
  }

  /** Gives a figure as a change from a baseline, and whether it is within a limit. */
  static String change(double figure, double baseline, double limitPercent) {
    double percent = 100 * (figure / baseline - 1);
    return verdict(String.format(Locale.ROOT, "%+.0f%%", percent), percent <= limitPercent);
  }

  /** Gives what the agent adds to code in the root, in time and in bytes. */
  static String rootsCost(Comparison times) {
    Figure root = times.of(Subject.ROOT);
    Figure withoutAgent = times.of(Subject.NOTHING);
    long bytes = Math.round(root.bytes() - withoutAgent.bytes());
    return change(root.median(), withoutAgent.median(), 2)
        + ", "
        + verdict(bytes + " B", bytes <= 0);
  }

  static String verdict(String figure, boolean met) {
    return met ? figure : figure + " **missed**";
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
