package dev.ambit.demo;

import dev.ambit.web.RequestInput;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.TimeZone;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** Signs in the user that the path names, in their locale and zone, and answers asynchronously. */
@SuppressWarnings("serial")
abstract class UserServlet extends HttpServlet {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}_.-]{1,40}");

  interface Step {
    void run() throws Exception;
  }

  /** Begins the answer, on the container's thread. Something must complete it later. */
  abstract void answer(AsyncContext async);

  @Override
  protected final void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setContentType("text/plain; charset=UTF-8");
    String user = Objects.requireNonNullElse(request.getPathInfo(), "").replaceAll("^/|/$", "");
    Optional<String> zone = zone(RequestInput.getCurrent().query("zone").orElse("").strip());
    if (!NAME.matcher(user).matches()) {
      refuse(response, "End the path with a name of 1 to 40 letters or digits, as in /hello/ada.");
    } else if (zone.isEmpty()) {
      refuse(response, "The zone is unknown. Give one such as zone=Europe/Oslo.");
    } else {
      // Without Ambit, these two calls would change every other request too.
      Locale.setDefault(request.getLocale());
      TimeZone.setDefault(TimeZone.getTimeZone(zone.get()));

      AsyncContext async = request.startAsync();
      async.setTimeout(180_000);
      Carrier.signedIn(user, () -> answer(async));
    }
  }

  private static Optional<String> zone(String asked) {
    return asked.isEmpty()
        ? Optional.of("UTC")
        : ZoneId.getAvailableZoneIds().stream().filter(asked::equalsIgnoreCase).findAny();
  }

  private static void refuse(HttpServletResponse response, String reason) throws IOException {
    response.setStatus(HttpServletResponse.SC_BAD_REQUEST);
    response.getWriter().println(reason);
  }

  /** Returns a task that runs a step, and ends the response with a 500 if that fails. */
  final Runnable orFail(AsyncContext async, Step step) {
    return () -> {
      try {
        step.run();
      } catch (Exception failure) {
        report(failure);
        ((HttpServletResponse) async.getResponse())
            .setStatus(HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
        async.complete();
      }
    };
  }

  final void report(Exception failure) {
    System.getLogger("demo").log(System.Logger.Level.ERROR, "A request failed", failure);
  }

  /** Stands for a millisecond of real work, so that the timeline has something to draw. */
  static void work() {
    LockSupport.parkNanos(1_000_000);
  }
}
