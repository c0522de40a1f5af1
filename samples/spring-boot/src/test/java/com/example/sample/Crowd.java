package com.example.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Two hundred users who visit the sample at once, each with a locale, and with a name and a trace
 * of their own. Half send a password each time, and half sign in once and have a session.
 */
final class Crowd {
  static final int USERS = 200;
  static final int VISITS = 2 * USERS;
  static final int HAND_OFFS = 5;

  /** Jetty passes on only the locales that the JDK knows. */
  private static final List<String> LOCALES =
      List.of(
          "de-DE", "de-AT", "de-CH", "en-AU", "en-GB", "en-IN", "es-AR", "es-ES", "es-MX", "fi-FI",
          "fr-BE", "fr-CA", "fr-FR", "it-IT", "ja-JP", "ko-KR", "nl-NL", "pl-PL", "pt-BR", "pt-PT",
          "sv-SE", "tr-TR", "uk-UA");

  private Crowd() {}

  /** What the readings came to. Lost and wrong ones are counted by hand-off and by probe. */
  record Tally(int right, Map<String, Integer> lost, Map<String, Integer> wrong) {}

  /** Makes two visits as each user, and returns once all have been answered. */
  static void visit(Sample sample) throws Exception {
    CyclicBarrier together = new CyclicBarrier(USERS);
    List<Callable<Boolean>> users = new ArrayList<>();
    for (int number = 0; number < USERS; number++) {
      int user = number;
      users.add(
          () -> {
            String session = user % 2 == 0 ? "" : signIn(sample, user);
            together.await(2, TimeUnit.MINUTES);
            for (int round = 0; round < 2; round++) {
              String id = "crowd-" + user + "-" + round;
              String path = "/work?id=" + id;
              HttpRequest.Builder request =
                  session.isEmpty()
                      ? sample.requestAs("user" + user, path)
                      : sample.request(path).header("Cookie", session);
              assertThat(Sample.bodyOf(describe(request, id))).isEqualTo(id);
            }
            return true;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(USERS);
    try {
      for (Future<Boolean> done : threads.invokeAll(users)) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private static String signIn(Sample sample, int user) {
    HttpRequest.Builder form =
        sample
            .request("/login")
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(BodyPublishers.ofString("username=user" + user + "&password=secret"));
    return Sample.send(form).headers().firstValue("Set-Cookie").orElseThrow().split(";", -1)[0];
  }

  /** Adds the headers of a visit, whose id has the form name-user-round. */
  static HttpRequest.Builder describe(HttpRequest.Builder request, String id) {
    Map<String, String> own = expected(id);
    return request
        .header("X-Visit", id)
        .header("Accept-Language", own.get("locale"))
        .header("traceparent", "00-" + own.get("trace") + "-00f067aa0ba902b7-01");
  }

  /** Returns what each probe should show for a visit. */
  static Map<String, String> expected(String id) {
    String[] parts = id.split("-", -1);
    int user = Integer.parseInt(parts[1]);
    Map<String, String> own = new HashMap<>();
    List.of("bean", "mdc", "header", "parameter", "attribute").forEach(probe -> own.put(probe, id));
    own.put("user", "user" + user);
    own.put("remoteUser", "user" + user);
    own.put("locale", LOCALES.get(user % LOCALES.size()));
    own.put("defaultLocale", own.get("locale"));
    own.put("trace", "a%015d%016d".formatted(user, Integer.parseInt(parts[2])));
    return own;
  }

  static Tally tally(List<Map<String, String>> readings) {
    int right = 0;
    Map<String, Integer> lost = new TreeMap<>();
    Map<String, Integer> wrong = new TreeMap<>();
    for (Map<String, String> reading : readings) {
      for (Map.Entry<String, String> probe : expected(reading.get("id")).entrySet()) {
        String seen = reading.get(probe.getKey());
        if (probe.getValue().equals(seen)) {
          right++;
        } else if (seen != null) {
          (seen.equals("-") ? lost : wrong)
              .merge(reading.get("via") + ": " + probe.getKey(), 1, Integer::sum);
        }
      }
    }
    return new Tally(right, lost, wrong);
  }
}
