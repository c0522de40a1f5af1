package dev.ambit.demo;

import dev.ambit.Diagnostics;
import dev.ambit.Scope;
import dev.ambit.Trace;
import java.io.IOException;
import java.time.Duration;

/** Checks the shop with 1,000 users at once, or with {@code --serve [port]} keeps it running. */
public final class Demo {
  private static final int USERS = 1_000;
  private static final int DEFAULT_PORT = 8080;
  private static final int MISUSE = 2;

  private Demo() {}

  /** Exits with 1 if Ambit got anything wrong, and with 2 if the demo was started wrongly. */
  public static void main(String[] arguments) throws Exception {
    if (!Scope.isAgentActive()) {
      refuse("The demo needs the agent: -javaagent:ambit-agent/target/ambit-agent.jar");
    } else if (arguments.length == 0) {
      System.exit(check() ? 0 : 1);
    } else if (arguments[0].equals("--serve") && arguments.length <= 2) {
      serve(arguments.length == 1 ? DEFAULT_PORT : port(arguments[1]));
    } else {
      refuse("Give no arguments to run the check, or --serve [port] to keep serving.");
    }
  }

  private static boolean check() throws Exception {
    // No price arrives until every user waits for it, so all the requests are in flight at once.
    try (Shop shop = new Shop(new PriceCache(USERS, Duration.ofMinutes(1)))) {
      shop.start(0);
      Scoreboard scores = new Driver(shop).visit(USERS);
      System.out.print(scores.report());
      return scores.ambitPassed();
    }
  }

  private static void serve(int port) throws Exception {
    try (Shop shop = new Shop(new PriceCache(Integer.MAX_VALUE, Duration.ofMillis(10)));
        Trace trace = Trace.start(10_000);
        var unused = Diagnostics.registerMBean()) {
      Bills bills = new Bills();
      shop.filter(bills);
      shop.mount("/timeline", new TimelineServlet(trace, bills));
      try {
        shop.start(port);
      } catch (IOException e) {
        refuse("Cannot listen on port " + port + " (" + e.getMessage() + "). Use --serve PORT.");
      }
      // The first round warms the JVM up, and the second is what the timeline first shows.
      new Driver(shop).visit(50);
      var unusedMetering = Diagnostics.meterUsage();
      new Driver(shop).visit(TimelineServlet.REQUESTS / 2);
      System.out.print(
          """
          Serving on %1$s until Ctrl-C. Try:
            curl -H 'Accept-Language: de-DE' '%1$s/hello/ada?zone=Asia/Tokyo'
            curl %1$s/basket/ada
            curl %1$s/slow
          and open %1$s/timeline
          """
              .formatted(shop.address()));
      Thread.currentThread().join();
    }
  }

  private static int port(String text) {
    int port = text.strip().matches("\\d{1,5}") ? Integer.parseInt(text.strip()) : -1;
    if (port < 0 || port > 65_535) {
      refuse("The port must be a number from 0 to 65535.");
    }
    return port;
  }

  private static void refuse(String message) {
    System.err.println(message);
    System.exit(MISUSE);
  }
}
