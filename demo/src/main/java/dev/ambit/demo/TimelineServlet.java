package dev.ambit.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.ambit.Trace;
import dev.ambit.Trace.Stay;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.List;

/** Serves the timeline of the shop's latest requests, and the bills of its costliest. */
@SuppressWarnings("serial")
final class TimelineServlet extends HttpServlet {
  static final int REQUESTS = TimelineChart.COLOURS.size();

  private final Trace trace;
  private final Bills bills;
  private final String page;

  TimelineServlet(Trace trace, Bills bills) throws IOException {
    this.trace = trace;
    this.bills = bills;
    try (InputStream file = requireNonNull(getClass().getResourceAsStream("timeline.html"))) {
      page = new String(file.readAllBytes(), UTF_8);
    }
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    List<Stay> stays =
        trace.stays().stream()
            .filter(stay -> stay.operationName().matches("GET /(hello/.*|basket/.*|slow)"))
            .toList();
    List<Long> latest =
        stays.stream()
            .map(Stay::operationId)
            .distinct()
            .sorted(Comparator.reverseOrder())
            .limit(REQUESTS)
            .toList();
    TimelineChart chart =
        new TimelineChart(stays.stream().filter(it -> latest.contains(it.operationId())).toList());
    response.setContentType("text/html; charset=UTF-8");
    response
        .getWriter()
        .print(
            page.replace("<!-- bills -->", bills.toHtmlRows())
                .replace("<!-- chart -->", chart.toHtml()));
  }
}
