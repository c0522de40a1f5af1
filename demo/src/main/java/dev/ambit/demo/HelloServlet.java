package dev.ambit.demo;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Fans out to a shared pool, a shared future and a virtual thread, and reports whom each took for
 * the user. After the response, background work commits the visit. No task is wrapped.
 */
@SuppressWarnings("serial")
final class HelloServlet extends UserServlet {
  static final Instant DELIVERY = Instant.parse("2030-03-01T12:00:00Z");

  private final Database database;
  private final PriceCache prices;
  private final Mailer mailer;
  private final Executor workers;
  private final Executor virtualThreads;

  HelloServlet(
      Database database,
      PriceCache prices,
      Mailer mailer,
      Executor workers,
      Executor virtualThreads) {
    this.database = database;
    this.prices = prices;
    this.mailer = mailer;
    this.workers = workers;
    this.virtualThreads = virtualThreads;
  }

  @Override
  void answer(AsyncContext async) {
    CompletableFuture<String> inPool = CompletableFuture.supplyAsync(HelloServlet::quote, workers);
    CompletableFuture<String> inStage =
        prices.withPrice(
            price -> String.format("price: %,.2f\ncached future: %s", price, Carrier.readAll()));
    CompletableFuture<String> inWorker = mailer.write(Carrier::readAll);
    async.addListener(new AfterResponse());

    virtualThreads.execute(
        orFail(
            async,
            () -> {
              PrintWriter out = async.getResponse().getWriter();
              out.print("hello: " + Carrier.AMBIT.read() + "\n");
              out.print(inStage.join() + "\n" + inPool.join() + "\n");
              out.print("lazy worker: " + inWorker.join() + "\n");
              out.print("virtual thread: " + Carrier.readAll() + "\n");
              database.update("INSERT INTO visit (name) VALUES (?)", Carrier.AMBIT.read());
              async.complete();
            }));
  }

  private static String quote() {
    work();
    String delivery =
        DateTimeFormatter.ofLocalizedDateTime(FormatStyle.LONG)
            .format(DELIVERY.atZone(ZoneId.systemDefault()));
    return "delivery: " + delivery + "\nshared pool: " + Carrier.readAll();
  }

  /** The visit is not committed yet, so only the request's own connection can find it. */
  private void commitVisit() {
    work();
    try {
      database.update("UPDATE visit SET later = ? WHERE later IS NULL", Carrier.readAll());
      database.connection().commit();
    } catch (SQLException failure) {
      report(failure);
    }
  }

  private final class AfterResponse implements AsyncListener {
    @Override
    public void onComplete(AsyncEvent event) {
      workers.execute(HelloServlet.this::commitVisit);
    }

    @Override
    public void onTimeout(AsyncEvent event) {}

    @Override
    public void onError(AsyncEvent event) {}

    @Override
    public void onStartAsync(AsyncEvent event) {}
  }
}
