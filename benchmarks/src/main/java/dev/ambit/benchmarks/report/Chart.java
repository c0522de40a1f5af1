package dev.ambit.benchmarks.report;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Draws each "Advantage" of the newest JDK's rows, with four values, as a bar. */
final class Chart {
  private static final Pattern ROW =
      Pattern.compile("(?m)^\\| 25 \\| (4|`\\w+`) \\|.*\\| (-?[\\d.]+)x[^|]*\\|$");
  private static final int LEFT = 190;
  private static final int UNIT = 70;
  private static final double LONGEST = 6;

  private Chart() {}

  /** Returns an SVG image for the sections, given by their labels. */
  static String draw(Map<String, String> sections) {
    StringBuilder bars = new StringBuilder();
    int y = 40;
    for (Map.Entry<String, String> section : sections.entrySet()) {
      for (Matcher row = ROW.matcher(section.getValue()); row.find(); y += 26) {
        double advantage = Double.parseDouble(row.group(2));
        long width = Math.round(Math.max(0, Math.min(advantage, LONGEST)) * UNIT);
        String label = row.group(1).equals("4") ? section.getKey() : row.group(1).replace("`", "");
        bars.append(text(LEFT - 8, y + 14, "end", label))
            .append(
                String.format(
                    Locale.ROOT,
                    "<rect x='%d' y='%d' width='%d' height='19' fill='%s'/>\n",
                    LEFT,
                    y,
                    width,
                    advantage >= 2 ? "#2a7f62" : "#c77d2e"))
            .append(text(LEFT + width + 6, y + 14, "start", row.group(2) + "x"));
      }
    }
    int target = LEFT + 2 * UNIT;
    return String.format(
            Locale.ROOT,
            "<svg xmlns='http://www.w3.org/2000/svg' width='680' height='%d' font-family='sans-serif' font-size='13'>\n",
            y + 30)
        + "<rect width='100%' height='100%' fill='white'/>\n"
        + text(
            340,
            22,
            "middle",
            "The fastest peer's cost as a multiple of Ambit's (JDK 25, four values)")
        + String.format(
            Locale.ROOT,
            "<path d='M%d 34V%d' stroke='#555' stroke-dasharray='4'/>\n",
            target,
            y + 2)
        + bars
        + text(target, y + 18, "middle", "target: 2x")
        + "</svg>\n";
  }

  private static String text(long x, int y, String anchor, String words) {
    return String.format(
        Locale.ROOT, "<text x='%d' y='%d' text-anchor='%s'>%s</text>\n", x, y, anchor, words);
  }
}
