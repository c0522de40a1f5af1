package dev.ambit.demo;

import dev.ambit.Diagnostics;
import dev.ambit.Operation;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Plays many users over loopback, and checks every answer against what that user should get. */
final class Driver {
  private static final List<String> NAMES = List.of("ada", "bo", "chen", "dara", "emil", "femi");
  private static final List<String> LOCALES = List.of("de-DE", "en-US", "fr-FR", "ja-JP", "pt-BR");
  private static final List<String> ZONES =
      List.of(
          "Europe/Oslo",
          "America/Chicago",
          "Asia/Tokyo",
          "Africa/Lagos",
          "Asia/Kolkata",
          "Pacific/Auckland",
          "UTC");
  private static final List<String> PLACES =
      List.of("shared pool", "virtual thread", "cached future", "lazy worker");

  /** Some systems refuse connections when more than this wait to be accepted. */
  private static final int BACKLOG = 100;

  private static final int MOST_STREAMS = 100;
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private record User(String name, Locale locale, ZoneId zone) {
    static User number(int i) {
      return new User(
          NAMES.get(i % NAMES.size()) + (i < NAMES.size() ? "" : i),
          Locale.forLanguageTag(LOCALES.get(i % LOCALES.size())),
          ZoneId.of(ZONES.get(i % ZONES.size())));
    }
  }

  private final Shop shop;
  private final Scoreboard scores = new Scoreboard();

  Driver(Shop shop) {
    this.shop = shop;
  }

  /** Says hello as each user, all at once, and then streams some of their baskets. */
  Scoreboard visit(int count) throws InterruptedException, SQLException {
    List<User> users = IntStream.range(0, count).mapToObj(User::number).toList();
    List<User> shoppers = users.subList(0, Math.min(count, MOST_STREAMS));
    int borrowedBefore = shop.database.borrowed();
    List<String> hellos;
    List<String> baskets;
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      hellos = fetch(client, "/hello/", users);
      baskets = fetch(client, "/basket/", shoppers);
    }
    await(() -> Diagnostics.endedCount() == Diagnostics.startedCount());
    scores.connections(
        count + shoppers.size(),
        shop.database.borrowed() - borrowedBefore,
        shop.database.poolState().getActiveConnections());
    scores.inFlight(count, shop.prices.mostWaiting());

    Map<String, String> visits = committedVisits();
    for (int i = 0; i < count; i++) {
      User user = users.get(i);
      checkHello(user, hellos.get(i));
      scores.reads(user.name, visits.getOrDefault(user.name, ""));
    }
    for (int i = 0; i < shoppers.size(); i++) {
      checkBasket(shoppers.get(i), baskets.get(i));
    }
    return scores;
  }

  private List<String> fetch(HttpClient client, String path, List<User> users)
      throws InterruptedException {
    long startedBefore = Diagnostics.startedCount();
    List<CompletableFuture<HttpResponse<String>>> answers = new ArrayList<>();
    for (User user : users) {
      await(() -> answers.size() - (Diagnostics.startedCount() - startedBefore) < BACKLOG);
      HttpRequest request =
          HttpRequest.newBuilder(
                  URI.create(shop.address() + path + user.name + "?zone=" + user.zone))
              .header("Accept-Language", user.locale.toLanguageTag())
              .timeout(PATIENCE)
              .build();
      answers.add(client.sendAsync(request, HttpResponse.BodyHandlers.ofString()));
    }
    return answers.stream().map(answer -> answer.join().body()).toList();
  }

  /** Gives up in the end, and leaves it to the checks to say what is missing. */
  private static void await(BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean() && System.nanoTime() - start < PATIENCE.toNanos()) {
      Thread.sleep(2);
    }
  }

  private void checkHello(User user, String answer) {
    Map<String, String> lines = new HashMap<>();
    for (String line : answer.lines().toList()) {
      String[] halves = line.split(": ", 2);
      lines.put(halves[0], halves[halves.length - 1]);
    }
    PLACES.forEach(place -> scores.reads(user.name, lines.getOrDefault(place, "")));

    String price = String.format(user.locale, "%,.2f", PriceCache.PRICE);
    String delivery =
        DateTimeFormatter.ofLocalizedDateTime(FormatStyle.LONG)
            .withLocale(user.locale)
            .format(HelloServlet.DELIVERY.atZone(user.zone));
    scores.check(
        "Answers in the user's own locale and zone",
        price.equals(lines.get("price")) && delivery.equals(lines.get("delivery")));
  }

  private void checkBasket(User user, String answer) {
    List<String> expected =
        BasketServlet.ITEMS.stream()
            .map(item -> item + " for " + user.name + ", sent by " + Carrier.NOBODY)
            .toList();
    scores.check(
        "Streams from the request's own connection", answer.lines().toList().equals(expected));
  }

  /** Returns what each user's background work read, and forgets it. */
  private Map<String, String> committedVisits() throws SQLException {
    Map<String, String> visits = new HashMap<>();
    try (Operation audit = Operation.start("audit");
        var unused = audit.scope().enter();
        ResultSet rows = shop.database.query("SELECT * FROM OLD TABLE (DELETE FROM visit)")) {
      while (rows.next()) {
        visits.put(rows.getString("name"), rows.getString("later"));
      }
      shop.database.connection().commit();
    }
    return visits;
  }
}
