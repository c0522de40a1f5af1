package dev.ambit.libraries.trial.fourth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.jcraft.jsch.ChannelExec;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.Session;
import com.mongodb.MongoClientSettings;
import com.mongodb.ServerAddress;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.event.ServerHeartbeatSucceededEvent;
import com.mongodb.event.ServerMonitorListener;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Probe;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import dev.ambit.libraries.trial.Scratch;
import dev.ambit.libraries.trial.Servers;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.nats.client.Connection;
import io.nats.client.Nats;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.cache.CuratorCache;
import org.apache.curator.framework.recipes.cache.CuratorCacheListener;
import org.apache.curator.retry.RetryOneTime;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.bson.Document;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;

/** Curator, Jedis, JSch, Lettuce, MongoDB's driver and NATS. */
public final class DriversCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Curator calls back",
        FirstUse.queued(DriversCatalogue::zooKeeper, DriversCatalogue::curatorCallbacks));
    scenarios.add(
        "Curator's cache reports new nodes",
        FirstUse.queued(DriversCatalogue::zooKeeper, DriversCatalogue::curatorCache));
    scenarios.add(
        "Jedis receives messages", FirstUse.queued(Servers::redis, DriversCatalogue::jedis));
    scenarios.add(
        "JSch delivers a command's output",
        FirstUse.oneByOne(Servers::ssh, DriversCatalogue::jsch));
    scenarios.add(
        "Lettuce receives messages",
        FirstUse.queued(Servers::redis, DriversCatalogue::lettuceMessages));
    scenarios.add("Lettuce completes the caller's stage", DriversCatalogue::lettuceStages);
    scenarios.add(
        "MongoDB reports heartbeats",
        FirstUse.oneByOne(Servers::mongo, DriversCatalogue::mongoHeartbeats));
    scenarios.add(
        "MongoDB runs a command, as the caller",
        OwnWork.onEachKindOfThread(DriversCatalogue::mongoCommands));
    scenarios.add(
        "NATS dispatches messages", FirstUse.queued(Servers::nats, DriversCatalogue::natsMessages));
    scenarios.add(
        "NATS waits for a reply, as the caller",
        OwnWork.onEachKindOfThread(DriversCatalogue::natsRequests));
  }

  private static int zooKeeper(Stage stage) throws Exception {
    File data = Scratch.directory(stage).toFile();
    ServerCnxnFactory server = ServerCnxnFactory.createFactory(Loopback.anyPort(), 10);
    server.startup(new ZooKeeperServer(data, data, 2000));
    stage.atEnd(server::shutdown);
    return server.getLocalPort();
  }

  private static CuratorFramework curator(Stage stage, int port) {
    ZKClientConfig settings = new ZKClientConfig();
    settings.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "false");
    CuratorFramework curator =
        stage.closing(
            CuratorFrameworkFactory.builder()
                .connectString(Loopback.HOST + ":" + port)
                .zkClientConfig(settings)
                .ensembleTracker(false)
                .retryPolicy(new RetryOneTime(10))
                .build());
    curator.start();
    return curator;
  }

  private static Sender curatorCallbacks(Stage stage, Witness witness, int port) {
    CuratorFramework curator = curator(stage, port);
    return message ->
        curator
            .checkExists()
            .inBackground((client, event) -> witness.see(message))
            .forPath("/" + message);
  }

  private static Sender curatorCache(Stage stage, Witness witness, int port) throws Exception {
    CuratorFramework curator = curator(stage, port);
    curator.create().forPath("/jobs");
    CuratorCache cache = stage.closing(CuratorCache.build(curator, "/jobs"));
    cache
        .listenable()
        .addListener(
            CuratorCacheListener.builder()
                .forCreates(
                    node -> {
                      if (node.getPath().startsWith("/jobs/")) {
                        witness.see(new String(node.getData(), UTF_8));
                      }
                    })
                .build());
    cache.start();
    return message -> curator.create().forPath("/jobs/" + message, message.getBytes(UTF_8));
  }

  /** Subscribing blocks, so each user of Jedis gives it a thread. */
  private static Sender jedis(Stage stage, Witness witness, int port) {
    Jedis publisher = stage.closing(new Jedis(Loopback.HOST, port));
    JedisPubSub listener =
        new JedisPubSub() {
          @Override
          public void onMessage(String channel, String message) {
            witness.see(message);
          }
        };
    new Thread(
            () -> {
              try (Jedis subscriber = new Jedis(Loopback.HOST, port)) {
                subscriber.subscribe(listener, "news");
              }
            })
        .start();
    Waits.until(listener::isSubscribed);
    stage.atEnd(() -> listener.unsubscribe("news"));
    return message -> publisher.publish("news", message);
  }

  private static Sender jsch(Stage stage, Witness witness, int port) throws Exception {
    Session session = new JSch().getSession("trial", Loopback.HOST, port);
    session.setPassword("trial".getBytes(UTF_8));
    session.setConfig("StrictHostKeyChecking", "no");
    session.setConfig("PreferredAuthentications", "password");
    session.connect();
    stage.atEnd(session::disconnect);
    return message -> {
      ChannelExec channel = (ChannelExec) session.openChannel("exec");
      channel.setCommand(message);
      channel.setErrStream(
          new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
              witness.see(message);
            }
          });
      channel.connect();
    };
  }

  private static RedisClient lettuce(Stage stage, int port) {
    RedisClient client = RedisClient.create(RedisURI.create(Loopback.HOST, port));
    stage.atEnd(client::shutdown);
    return client;
  }

  private static Sender lettuceMessages(Stage stage, Witness witness, int port) {
    RedisClient client = lettuce(stage, port);
    var subscriber = client.connectPubSub();
    subscriber.addListener(
        new RedisPubSubAdapter<String, String>() {
          @Override
          public void message(String channel, String message) {
            witness.see(message);
          }
        });
    subscriber.sync().subscribe("news");
    var publisher = client.connect().async();
    return message -> {
      var unused = publisher.publish("news", message);
    };
  }

  private static Script lettuceStages(Stage stage) throws IOException {
    int port = Servers.redis(stage);
    Supplier<StatefulRedisConnection<String, String>> redis =
        stage.lazy(() -> lettuce(stage, port).connect());
    return turn -> {
      Probe probe = turn.probe();
      var value = redis.get().async().get("key").thenApply(probe::pass);
      assertThat(Waits.await(value.toCompletableFuture())).isEqualTo("key");
    };
  }

  private static MongoClient mongo(Stage stage, int port, ServerMonitorListener listener) {
    return stage.closing(
        MongoClients.create(
            MongoClientSettings.builder()
                .applyToClusterSettings(
                    it -> it.hosts(List.of(new ServerAddress(Loopback.HOST, port))))
                .applyToServerSettings(
                    it ->
                        it.heartbeatFrequency(50, TimeUnit.MILLISECONDS)
                            .minHeartbeatFrequency(10, TimeUnit.MILLISECONDS)
                            .addServerMonitorListener(listener))
                .build()));
  }

  private static Sender mongoHeartbeats(Stage stage, Witness witness, int port) {
    MongoClient client =
        mongo(
            stage,
            port,
            new ServerMonitorListener() {
              @Override
              public void serverHeartbeatSucceeded(ServerHeartbeatSucceededEvent event) {
                witness.seeLatest();
              }
            });
    return message -> client.getDatabase("trial").runCommand(new Document("ping", 1));
  }

  private static Script mongoCommands(Stage stage) throws IOException {
    int port = Servers.mongo(stage);
    Supplier<MongoClient> client =
        stage.lazy(() -> mongo(stage, port, new ServerMonitorListener() {}));
    return turn ->
        assertThat(client.get().getDatabase("trial").runCommand(new Document("ping", 1)))
            .containsEntry("ok", 1);
  }

  private static Connection nats(Stage stage, int port) throws Exception {
    return stage.closing(Nats.connect("nats://" + Loopback.HOST + ":" + port));
  }

  private static Sender natsMessages(Stage stage, Witness witness, int port) throws Exception {
    Connection nats = nats(stage, port);
    nats.createDispatcher(message -> witness.see(new String(message.getData(), UTF_8)))
        .subscribe("news");
    return message -> nats.publish("news", message.getBytes(UTF_8));
  }

  private static Script natsRequests(Stage stage) throws IOException {
    int port = Servers.nats(stage);
    Supplier<Connection> nats = stage.lazy(() -> nats(stage, port));
    byte[] question = "question".getBytes(UTF_8);
    return turn ->
        assertThat(nats.get().request("echo", question, Waits.PATIENCE).getData())
            .isEqualTo(question);
  }
}
