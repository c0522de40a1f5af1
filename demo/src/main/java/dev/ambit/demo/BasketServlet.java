package dev.ambit.demo;

import dev.ambit.Scope;
import dev.ambit.coroutines.Generator;
import jakarta.servlet.AsyncContext;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.ResultSet;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * Streams rows from a generator that is consumed outside the request. The rows are not committed,
 * so the generator finds them only if it reads the request's own connection.
 */
@SuppressWarnings("serial")
final class BasketServlet extends UserServlet {
  static final List<String> ITEMS = List.of("apples", "bread", "cheese");

  private final Database database;
  private final Executor workers;
  private final Executor virtualThreads;

  BasketServlet(Database database, Executor workers, Executor virtualThreads) {
    this.database = database;
    this.workers = workers;
    this.virtualThreads = virtualThreads;
  }

  @Override
  void answer(AsyncContext async) {
    virtualThreads.execute(
        orFail(
            async,
            () -> {
              for (String item : ITEMS) {
                database.update("INSERT INTO basket VALUES (?, ?)", Carrier.AMBIT.read(), item);
              }
              Generator<String> lines = lines();
              Scope.getRootScope()
                  .run(() -> workers.execute(orFail(async, () -> stream(lines, async))));
            }));
  }

  private Generator<String> lines() {
    return Generator.of(
        out -> {
          try (ResultSet rows = database.query("SELECT name, item FROM basket ORDER BY item")) {
            while (rows.next()) {
              work();
              out.emit(rows.getString("item") + " for " + rows.getString("name"));
            }
          }
        });
  }

  /** Runs in the root, as a server's own writer would. */
  private static void stream(Generator<String> lines, AsyncContext async) throws IOException {
    PrintWriter out = async.getResponse().getWriter();
    for (String line : lines) {
      out.print(line + ", sent by " + Carrier.AMBIT.read() + "\n");
      out.flush();
    }
    async.complete();
  }
}
