package dev.ambit.libraries.trial.eighth;

import com.aerospike.client.async.NioEventLoops;
import com.couchbase.client.core.cnc.AbstractEvent;
import com.couchbase.client.core.cnc.DefaultEventBus;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.h2.jdbcx.JdbcDataSource;
import org.jooq.DSLContext;
import org.jooq.ExecuteListener;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.mapdb.DB;
import org.mapdb.DBMaker;
import org.mapdb.Serializer;
import reactor.core.scheduler.Schedulers;

/** Aerospike, Couchbase, jOOQ and MapDB. */
public final class DataCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Aerospike's event loop runs a task", FirstUse.queued(DataCatalogue::aerospike));
    scenarios.add(
        "Couchbase's event bus tells a subscriber", FirstUse.queued(DataCatalogue::couchbase));
    scenarios.add("jOOQ fetches asynchronously, as the caller", DataCatalogue::jooq);
    scenarios.add(
        "MapDB expires an entry in the background", FirstUse.oneByOne(DataCatalogue::mapDb));
  }

  private static Sender aerospike(Stage stage, Witness witness) {
    var loops = new NioEventLoops(1);
    stage.atEnd(loops::close);
    return message -> loops.next().execute(() -> witness.see(message));
  }

  private static final class Note extends AbstractEvent {
    private final String message;

    Note(String message) {
      super(Severity.INFO, Category.CORE, Duration.ZERO, null);
      this.message = message;
    }

    @Override
    public String description() {
      return message;
    }
  }

  private static Sender couchbase(Stage stage, Witness witness) {
    DefaultEventBus bus = DefaultEventBus.create(Schedulers.parallel());
    bus.subscribe(event -> witness.see(event.description()));
    bus.start().block();
    stage.atEnd(() -> bus.stop(Waits.PATIENCE).block());
    return message -> bus.publish(new Note(message));
  }

  private static Script jooq(Stage stage) {
    var database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:");
    Supplier<DSLContext> sql = stage.lazy(() -> DSL.using(database, SQLDialect.H2));
    return Turns.besideAnother(
        turn -> {
          Probe fetched = turn.probe();
          DSLContext heard =
              sql.get()
                  .configuration()
                  .derive(ExecuteListener.onExecuteEnd(it -> fetched.run()))
                  .dsl();
          Waits.await(heard.selectOne().fetchAsync().thenRun(turn.probe()).toCompletableFuture());
        });
  }

  private static Sender mapDb(Stage stage, Witness witness) {
    DB database = DBMaker.memoryDB().make();
    stage.atEnd(database::close);
    Map<String, String> entries =
        database
            .hashMap("trial", Serializer.STRING, Serializer.STRING)
            .expireAfterCreate(1)
            .expireExecutor(stage.scheduler(Executors.newSingleThreadScheduledExecutor()))
            .expireExecutorPeriod(10)
            .modificationListener(
                (key, before, after, expired) -> {
                  if (expired) {
                    witness.see(key);
                  }
                })
            .create();
    return message -> entries.put(message, message);
  }
}
