package dev.ambit.demo;

import static org.eclipse.jetty.util.StringUtil.sanitizeXmlString;

import dev.ambit.Trace.Stay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Draws stays as SVG. Long idle stretches are cut out, or requests sent by hand would be specks.
 */
final class TimelineChart {
  static final List<String> COLOURS =
      List.of(
          "#2f6fdd", "#e8710a", "#1e9e55", "#d62f4b", "#8a4fd6", "#0fa7b5", "#c9a400", "#e05fb4");

  private static final double LONGEST_IDLE_MILLIS = 5;
  private static final double CUT_MILLIS = 1;
  private static final int LEFT = 270;
  private static final int WIDTH = 820;
  private static final int LANE = 22;

  /** A stay, and where it starts on the axis from which the idle time was cut. */
  private record Bar(Stay stay, double startMillis) {}

  private final List<Bar> bars = new ArrayList<>();
  private final List<Double> cuts = new ArrayList<>();
  private final Map<Long, String> requests = new LinkedHashMap<>();
  private final double lengthMillis;

  /** Takes stays in the order of their starts, of no more requests than there are colours. */
  TimelineChart(List<Stay> stays) {
    double removed = stays.isEmpty() ? 0 : millis(stays.getFirst().start());
    double busyUntil = 0;
    for (Stay stay : stays) {
      double idle = millis(stay.start()) - removed - busyUntil;
      if (idle > LONGEST_IDLE_MILLIS) {
        removed += idle - CUT_MILLIS;
        cuts.add(busyUntil + CUT_MILLIS / 2);
      }
      bars.add(new Bar(stay, millis(stay.start()) - removed));
      busyUntil = Math.max(busyUntil, millis(stay.end()) - removed);
      requests.putIfAbsent(stay.operationId(), sanitizeXmlString(stay.operationName()));
    }
    lengthMillis = busyUntil;
  }

  String toHtml() {
    if (lengthMillis == 0) {
      return "<p>No request has been served yet.</p>";
    }
    StringBuilder html = new StringBuilder("<ul>");
    requests.forEach(
        (id, name) -> html.append("<li><i style='background:" + colour(id) + "'></i>" + name));

    Map<Long, List<Bar>> lanes = new LinkedHashMap<>();
    bars.stream()
        .sorted(Comparator.comparing(bar -> bar.stay.threadName()))
        .forEach(
            bar -> lanes.computeIfAbsent(bar.stay.threadId(), id -> new ArrayList<>()).add(bar));
    int height = lanes.size() * LANE;
    html.append(
        format(
            "</ul><svg viewBox='0 0 %d %d' role='img' aria-label='Timeline'>",
            LEFT + WIDTH + 10, height + LANE));
    int top = 0;
    for (List<Bar> lane : lanes.values()) {
      drawLane(html, lane, top);
      top += LANE;
    }
    for (double cut : cuts) {
      html.append(format("<line class='gap' x1='%.1f' x2='%<.1f' y2='%d'/>", x(cut), height));
    }
    html.append(format("<text x='%d' y='%d'>0</text>", LEFT, height + 14));
    html.append(
        format(
            "<text x='%d' y='%d' text-anchor='end'>%.1f ms</text>",
            LEFT + WIDTH, height + 14, lengthMillis));
    return html.append("</svg>").toString();
  }

  private void drawLane(StringBuilder html, List<Bar> lane, int top) {
    String thread = sanitizeXmlString(lane.getFirst().stay.threadName());
    html.append(
        format("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 8, top + 14, thread));
    html.append(
        format(
            "<rect class='lane' x='%d' y='%d' width='%d' height='%d'/>",
            LEFT, top, WIDTH, LANE - 3));
    for (Bar bar : lane) {
      double length = millis(bar.stay.end().minus(bar.stay.start()));
      html.append(
          format(
              "<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='%s'><title>%s, %.2f ms</title></rect>",
              x(bar.startMillis),
              top,
              Math.max(2, x(length) - LEFT),
              LANE - 3,
              colour(bar.stay.operationId()),
              String.valueOf(requests.get(bar.stay.operationId())),
              length));
    }
  }

  private double x(double millis) {
    return LEFT + millis / lengthMillis * WIDTH;
  }

  private String colour(long operationId) {
    return COLOURS.get(List.copyOf(requests.keySet()).indexOf(operationId));
  }

  private static double millis(Duration duration) {
    return duration.toNanos() / 1e6;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String template, Object... values) {
    return String.format(Locale.ROOT, template, values);
  }
}
