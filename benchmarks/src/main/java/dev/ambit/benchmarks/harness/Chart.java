package dev.ambit.benchmarks.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Draws the time that Ambit and the OpenTelemetry agent add to each hand-off, as pairs of bars. */
final class Chart {
  private static final int LEFT = 210;
  private static final int WIDEST = 400;
  private static final int BAR = 13;
  private static final String AMBIT = "#2a7f62";
  private static final String PEER = "#a9aeb5";

  private record Pair(String label, Estimate ambit, Estimate peer) {}

  private final List<Pair> pairs = new ArrayList<>();

  /** A hand-off whose noise hides either cost is left out. */
  void add(String label, Estimate ambit, Estimate peer) {
    if (ambit.isPositive() && peer.isPositive()) {
      pairs.add(new Pair(label.replace("`", ""), ambit, peer));
    }
  }

  String svg() {
    double longest =
        pairs.stream()
            .mapToDouble(pair -> Math.max(reach(pair.ambit), reach(pair.peer)))
            .max()
            .orElse(1);
    StringBuilder body =
        new StringBuilder(text(LEFT, 22, "start", "Nanoseconds added to one hand-off"));
    body.append(box(LEFT, 32, BAR, AMBIT))
        .append(text(LEFT + 18, 43, "start", "Ambit, in an Operation"));
    body.append(box(LEFT + 190, 32, BAR, PEER))
        .append(text(LEFT + 208, 43, "start", "OpenTelemetry agent"));
    int y = 60;
    for (Pair pair : pairs) {
      body.append(text(LEFT - 8, y + BAR + 4, "end", pair.label))
          .append(bar(y, pair.ambit, WIDEST / longest, AMBIT))
          .append(bar(y + BAR + 1, pair.peer, WIDEST / longest, PEER));
      y += 3 * BAR;
    }
    return format(
        """
        <svg xmlns='http://www.w3.org/2000/svg' width='700' height='%d' font-family='sans-serif' font-size='12'>
        <rect width='100%%' height='100%%' fill='white'/>
        %s</svg>
        """,
        y, body);
  }

  private static double reach(Estimate time) {
    return Math.max(0, time.mean() + time.error());
  }

  private static String bar(int y, Estimate time, double scale, String colour) {
    double from = LEFT + Math.max(0, time.mean() - time.error()) * scale;
    double to = LEFT + reach(time) * scale;
    return box(LEFT, y, Math.max(0, time.mean()) * scale, colour)
        + format("<path d='M%.0f %dH%.0f' stroke='#222'/>\n", from, y + BAR / 2, to)
        + text(to + 6, y + BAR - 2, "start", time.toString());
  }

  private static String box(int x, int y, double width, String colour) {
    return format(
        "<rect x='%d' y='%d' width='%.0f' height='%d' fill='%s'/>\n", x, y, width, BAR, colour);
  }

  private static String text(double x, int y, String anchor, String words) {
    return format("<text x='%.0f' y='%d' text-anchor='%s'>%s</text>\n", x, y, anchor, words);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
