package dev.ambit.libraries.heavy;

import com.mongodb.MongoClientSettings;
import com.mongodb.ServerAddress;
import com.mongodb.connection.TransportSettings;
import com.mongodb.event.CommandFailedEvent;
import com.mongodb.event.CommandListener;
import com.mongodb.event.CommandStartedEvent;
import com.mongodb.event.CommandSucceededEvent;
import com.mongodb.reactivestreams.client.MongoClients;
import com.mongodb.reactivestreams.client.MongoCollection;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Turn;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.testing.Daemons;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bson.BsonString;
import org.bson.Document;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** MongoDB's reactive driver on a real server, with one connection for which commands queue. */
public final class MongoCatalogue implements Catalogue {
  private interface Call {
    void make(MongoCollection<Document> collection, Probes commands, Turn turn);
  }

  @Override
  public void addTo(Scenarios scenarios) {
    add(
        scenarios,
        "a subscriber reads several batches",
        (collection, commands, turn) -> {
          Probe probe = turn.probe(4);
          Flux.from(collection.aggregate(threeRows()).batchSize(1))
              .subscribe(row -> probe.run(), null, probe);
        });
    add(
        scenarios,
        "a command listener",
        (collection, commands, turn) -> {
          Flux.from(
                  collection
                      .aggregate(threeRows())
                      .batchSize(2)
                      .comment(commands.name(turn.probe(4))))
              .subscribe();
          Probe failed = turn.probe();
          Flux.from(
                  collection
                      .find(new Document("$unknown", 1))
                      .comment(commands.name(turn.probe(2))))
              .subscribe(null, failure -> failed.run());
        });
  }

  private static List<Document> threeRows() {
    return List.of(Document.parse("{$limit: 3}"));
  }

  private static void add(Scenarios scenarios, String name, Call call) {
    scenarios.add(name + ", on the JDK's channels", stage -> play(stage, false, call));
    scenarios.add(name + ", on Netty", stage -> play(stage, true, call));
  }

  private static Script play(Stage stage, boolean netty, Call call) throws IOException {
    ServerAddress server =
        new ServerAddress(Loopback.HOST, Servers.port("mongo", Daemons::mongoDb));
    Probes commands = new Probes();
    return Calls.overlapping(
        stage,
        () -> {
          MongoClientSettings.Builder settings =
              MongoClientSettings.builder()
                  .applyToClusterSettings(it -> it.hosts(List.of(server)))
                  .applyToConnectionPoolSettings(it -> it.maxSize(1))
                  .addCommandListener(new Listener(commands, new ConcurrentHashMap<>()));
          if (netty) {
            settings.transportSettings(TransportSettings.nettyBuilder().build());
          }
          MongoCollection<Document> collection =
              stage
                  .closing(MongoClients.create(settings.build()))
                  .getDatabase("test")
                  .getCollection("rows");
          Mono.from(collection.insertMany(List.of(new Document(), new Document(), new Document())))
              .block(Waits.PATIENCE);
          return turn -> call.make(collection, commands, turn);
        });
  }

  /** Runs the probe that a command's comment names. */
  private record Listener(Probes probes, Map<Integer, String> comments) implements CommandListener {
    @Override
    public void commandStarted(CommandStartedEvent event) {
      if (event.getCommand().get("comment") instanceof BsonString comment) {
        comments.put(event.getRequestId(), comment.getValue());
        see(event.getRequestId());
      }
    }

    @Override
    public void commandSucceeded(CommandSucceededEvent event) {
      see(event.getRequestId());
    }

    @Override
    public void commandFailed(CommandFailedEvent event) {
      see(event.getRequestId());
    }

    private void see(int request) {
      if (comments.containsKey(request)) {
        probes.run(comments.get(request));
      }
    }
  }
}
