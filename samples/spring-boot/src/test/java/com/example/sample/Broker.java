package com.example.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.utils.Time;

/** A real Kafka broker in this JVM, on loopback. Spring's embedded one listens on every address. */
final class Broker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  final String address;
  private final KafkaRaftServer server;

  Broker(Path directory, String... topics) throws Exception {
    String controller;
    try (ServerSocket first = freePort();
        ServerSocket second = freePort()) {
      address = HOST + ":" + first.getLocalPort();
      controller = HOST + ":" + second.getLocalPort();
    }
    Properties settings = new Properties();
    settings.setProperty("node.id", "1");
    settings.setProperty("process.roles", "broker,controller");
    settings.setProperty("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
    settings.setProperty("controller.listener.names", "CONTROLLER");
    settings.setProperty("controller.quorum.voters", "1@" + controller);
    settings.setProperty("log.dirs", directory.resolve("data").toString());
    settings.setProperty("offsets.topic.replication.factor", "1");
    settings.setProperty("offsets.topic.num.partitions", "1");
    settings.setProperty("group.initial.rebalance.delay.ms", "0");
    format(settings, directory.resolve("server.properties"));

    server = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
    server.startup();
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", address))) {
      admin
          .createTopics(Stream.of(topics).map(name -> new NewTopic(name, 1, (short) 1)).toList())
          .all()
          .get();
    }
  }

  private static ServerSocket freePort() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private static void format(Properties settings, Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      settings.store(out, null);
    }
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    String[] command = {"format", "--cluster-id", "TheSampleClusterIdAAAA", "-c", file.toString()};
    int exit = StorageTool.execute(command, new PrintStream(said, true, UTF_8));
    assertThat(exit).as(said.toString(UTF_8)).isZero();
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
