package com.example.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import dev.ambit.Diagnostics;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;

/** Sends random requests, one at a time, and prints all that can be seen of each. */
final class Visitors {
  private static final List<String> PAGES =
      List.of(
          "plain",
          "plain",
          "plain",
          "admin",
          "forward",
          "fail",
          "refuse",
          "callable",
          "future",
          "login",
          "login",
          "logout");

  private final Random random;
  private final String address;
  private final Pages pages;
  private final Steps steps;
  private final Sessions sessions;
  private final List<Visitor> visitors = IntStream.range(0, 8).mapToObj(Visitor::new).toList();

  private static final class Visitor {
    final boolean database;
    final boolean implicitSave;
    String cookie = "";

    Visitor(int number) {
      database = number % 2 == 0;
      implicitSave = number >= 6;
    }
  }

  Visitors(ApplicationContext shop, long seed) {
    random = new Random(seed);
    address = "http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port");
    pages = shop.getBean(Pages.class);
    steps = shop.getBean(Steps.class);
    sessions = shop.getBean(Sessions.class);
  }

  void send(int requests) throws Exception {
    System.out.println("PROMISED scheduled " + steps.scheduledRun.get(60, SECONDS));
    Steps.Receipt.MADE.clear();
    String promised = "/plain?do=tag-a,demote,bare:who,bare:tags,bare:count";
    System.out.println("PROMISED " + exchange(new Visitor(0), "GET", promised, -1));
    Steps.Receipt.MADE.clear();

    for (int number = 0; number < requests; number++) {
      visit(number);
    }
    System.out.println("sent " + requests);
  }

  private void visit(int number) throws Exception {
    Visitor visitor = pick(visitors);
    String page = pick(PAGES);
    String path =
        page.equals("login")
            ? "/login?password=secret&username=" + pick(List.of("root", "ada"))
            : "/" + page + "?do=" + randomSteps(page);
    System.out.println("REQUEST " + number + " by " + visitors.indexOf(visitor) + " " + path);
    System.out.println(exchange(visitor, page.startsWith("log") ? "POST" : "GET", path, number));

    StringBuilder after = new StringBuilder("session ");
    after.append(
        visitor.database
            ? sessions.describeStored(visitor.cookie)
            : sessions.describeInMemory(visitor.cookie));
    after.append(" events ").append(sessions.takeEvents());
    steps.answered.complete(true);
    steps.answered = new CompletableFuture<>();
    for (CompletableFuture<String> late; (late = steps.lateWork.poll()) != null; ) {
      after.append(" late ").append(late.get(60, SECONDS));
    }
    for (Steps.Receipt receipt; (receipt = Steps.Receipt.MADE.poll()) != null; ) {
      after.append(" receipt ").append(receipt.destroyed.get(60, SECONDS));
    }
    System.out.println(after);
  }

  private String randomSteps(String page) {
    boolean ownThread = !page.equals("callable") && !page.equals("future");
    return Stream.generate(() -> randomStep(ownThread))
        .limit(1 + random.nextInt(6))
        .collect(joining(","));
  }

  private String randomStep(boolean ownThread) {
    String step = pick(random.nextInt(3) == 0 ? Steps.READS : Steps.WRITES);
    return switch (random.nextInt(10)) {
      case 0, 1 -> "task:" + step;
      case 2 -> "decorated:" + step;
      case 3 -> "late:" + pick(Steps.READS);
      case 4, 5 -> ownThread ? pick(Steps.OWN) : step;
      default -> step;
    };
  }

  private String exchange(Visitor visitor, String method, String path, int number)
      throws Exception {
    HttpURLConnection http =
        (HttpURLConnection) URI.create(address + path).toURL().openConnection();
    http.setRequestMethod(method);
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Accept", "*/*");
    http.setRequestProperty("Accept-Language", pick(List.of("de-DE", "ja", "fr")));
    http.setRequestProperty("X-Number", Integer.toString(number));
    http.setRequestProperty("X-Internal", "forged");
    if (visitor.database) {
      http.setRequestProperty("X-Database", "yes");
    }
    if (visitor.implicitSave) {
      http.setRequestProperty("X-Implicit-Save", "yes");
    }
    if (!visitor.cookie.isEmpty()) {
      http.setRequestProperty(
          "Cookie", (visitor.database ? "SESSION=" : "JSESSIONID=") + visitor.cookie);
    }
    if (random.nextInt(10) == 0) {
      byte[] credentials = "root:secret".getBytes(UTF_8);
      http.setRequestProperty(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }

    StringBuilder seen = new StringBuilder().append(http.getResponseCode());
    for (int index = 1; http.getHeaderFieldKey(index) != null; index++) {
      String name = http.getHeaderFieldKey(index);
      String value = http.getHeaderField(index).replace(address, "");
      if (name.equals("Set-Cookie")) {
        visitor.cookie = value.substring(value.indexOf('=') + 1, value.indexOf(';'));
        value = value.replaceFirst("=[^;]+;", "=ID;");
      }
      seen.append(' ').append(name).append('=').append(name.equals("Date") ? "" : value);
    }
    try (InputStream body =
        http.getResponseCode() < 400 ? http.getInputStream() : http.getErrorStream()) {
      seen.append(" BODY ").append(body == null ? "" : new String(body.readAllBytes(), UTF_8));
    }
    pages.awaitDispatch();
    awaitTheOperationsEnd();
    return seen.toString();
  }

  private static void awaitTheOperationsEnd() {
    long deadline = System.nanoTime() + SECONDS.toNanos(60);
    while (Shop.HAS_AMBIT && Diagnostics.endedCount() != Diagnostics.startedCount()) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("These never ended: " + Diagnostics.liveOperations());
      }
      LockSupport.parkNanos(50_000);
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
