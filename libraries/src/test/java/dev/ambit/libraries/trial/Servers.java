package dev.ambit.libraries.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import io.moquette.broker.Server;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.apache.sshd.server.shell.UnknownCommand;
import org.bson.RawBsonDocument;

/**
 * Just enough of Redis, NATS, MongoDB, SSH and MQTT, on 127.0.0.1. Start them outside any
 * operation.
 */
public final class Servers {
  /** Serves one connection. */
  @FunctionalInterface
  public interface Protocol {
    void serve(Socket client) throws IOException;
  }

  private static final int MONGO_REPLY = 1;
  private static final int MONGO_MESSAGE = 2013;

  private Servers() {}

  /** Returns the port of a Redis that has one channel, and in which each key is its own value. */
  public static int redis(Stage stage) throws IOException {
    List<Socket> subscribers = new CopyOnWriteArrayList<>();
    return start(
        stage,
        client -> {
          BufferedReader lines = lines(client);
          for (String head = lines.readLine(); head != null; head = lines.readLine()) {
            List<String> words = new ArrayList<>();
            for (int left = Integer.parseInt(head.substring(1)); left > 0; left--) {
              lines.readLine(); // The word's length.
              words.add(lines.readLine());
            }
            write(
                client,
                switch (words.get(0).toUpperCase(Locale.ROOT)) {
                  case "HELLO" -> "-ERR unknown command 'HELLO'\r\n";
                  case "PING" -> "+PONG\r\n";
                  case "GET" -> bulk(words.get(1));
                  case "SUBSCRIBE" -> {
                    subscribers.add(client);
                    yield "*3\r\n" + bulk("subscribe") + bulk(words.get(1)) + ":1\r\n";
                  }
                  case "UNSUBSCRIBE" ->
                      "*3\r\n" + bulk("unsubscribe") + bulk(words.get(1)) + ":0\r\n";
                  case "PUBLISH" -> {
                    for (Socket subscriber : subscribers) {
                      write(
                          subscriber,
                          "*3\r\n" + bulk("message") + bulk(words.get(1)) + bulk(words.get(2)));
                    }
                    yield ":1\r\n";
                  }
                  default -> "+OK\r\n";
                });
          }
        });
  }

  /** Returns the port of a NATS that echoes to each connection's latest subscription. */
  public static int nats(Stage stage) throws IOException {
    return start(
        stage,
        client -> {
          write(
              client,
              "INFO {\"server_id\":\"trial\",\"version\":\"2.10.0\",\"proto\":1,\"headers\":true,\"max_payload\":1024}\r\n");
          BufferedReader lines = lines(client);
          String subscription = "";
          for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            String[] words = line.split(" ", -1);
            switch (words[0]) {
              case "PING" -> write(client, "PONG\r\n");
              case "SUB" -> subscription = words[words.length - 1];
              case "PUB" -> {
                String subject = words[words.length - 2]; // That of the reply, if there is one.
                String length = words[words.length - 1];
                write(
                    client,
                    String.join(" ", "MSG", subject, subscription, length)
                        + "\r\n"
                        + lines.readLine()
                        + "\r\n");
              }
              default -> {}
            }
          }
        });
  }

  /** Returns the port of a MongoDB that answers each command by describing itself. */
  public static int mongo(Stage stage) throws IOException {
    ByteBuffer hello =
        RawBsonDocument.parse("{ok: 1, ismaster: true, minWireVersion: 0, maxWireVersion: 21}")
            .getByteBuffer()
            .asNIO();
    return start(
        stage,
        client -> {
          DataInputStream requests = new DataInputStream(client.getInputStream());
          while (!client.isClosed()) {
            int length = Integer.reverseBytes(requests.readInt());
            ByteBuffer request =
                ByteBuffer.wrap(requests.readNBytes(length - 4)).order(ByteOrder.LITTLE_ENDIAN);
            ByteBuffer reply = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);
            reply.putInt(0).putInt(0).putInt(request.getInt(0));
            if (request.getInt(8) == MONGO_MESSAGE) {
              reply.putInt(MONGO_MESSAGE).putInt(0).put((byte) 0);
            } else {
              reply.putInt(MONGO_REPLY).putInt(0).putLong(0).putInt(0).putInt(1);
            }
            reply.put(hello.duplicate()).putInt(0, reply.position());
            client.getOutputStream().write(reply.array(), 0, reply.position());
          }
        });
  }

  /** Returns the port of an SSH server that knows no command. The password is "trial". */
  public static int ssh(Stage stage) throws IOException {
    SshServer server = stage.closing(SshServer.setUpDefaultServer());
    server.setHost(Loopback.HOST);
    server.setKeyPairProvider(new SimpleGeneratorHostKeyProvider());
    server.setPasswordAuthenticator((user, password, session) -> password.equals("trial"));
    server.setPublickeyAuthenticator(null);
    server.setCommandFactory((channel, command) -> new UnknownCommand(command));
    server.start();
    return server.getPort();
  }

  /** Returns an MQTT broker. */
  public static Server mqtt(Stage stage) throws IOException {
    Properties settings = new Properties();
    settings.setProperty("host", Loopback.HOST);
    settings.setProperty("port", "0");
    settings.setProperty("websocket_port", "disabled");
    settings.setProperty("telemetry_enabled", "false");
    settings.setProperty("persistence_enabled", "false");
    settings.setProperty("data_path", Scratch.directory(stage).toString());
    Server broker = new Server();
    broker.startServer(settings);
    stage.atEnd(broker::stopServer);
    Waits.until(() -> isBound(broker));
    return broker;
  }

  /** The broker keeps its ports in a plain map, which its binding writes from another thread. */
  private static boolean isBound(Server broker) {
    try {
      return broker.getPort() > 0;
    } catch (ConcurrentModificationException justNow) {
      return false;
    }
  }

  /** Returns the port of a server whose loops end when their sockets close. */
  public static int start(Stage stage, Protocol protocol) throws IOException {
    ExecutorService threads = stage.executor(Executors.newCachedThreadPool());
    ServerSocket listener = stage.closing(Peers.listener());
    listener.setSoTimeout(0);
    stage.keep(
        threads.submit(
            () -> {
              while (!listener.isClosed()) {
                Socket client = listener.accept();
                var unused =
                    threads.submit(
                        () -> {
                          try (client) {
                            protocol.serve(client);
                          }
                          return true;
                        });
              }
              return true;
            }));
    return listener.getLocalPort();
  }

  private static BufferedReader lines(Socket client) throws IOException {
    return new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
  }

  private static void write(Socket client, String text) throws IOException {
    client.getOutputStream().write(text.getBytes(UTF_8));
  }

  private static String bulk(String word) {
    return "$" + word.length() + "\r\n" + word + "\r\n";
  }
}
