package dev.ambit.libraries.trial.seventh;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.trial.Servers;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.Locale;
import java.util.concurrent.Semaphore;

/** Just enough of a MySQL server, on 127.0.0.1. Start it outside any operation. */
final class Mysql {
  private static final char QUIT = 1;
  private static final String OK = "\0\0\0\2\0\0\0";
  private static final String END = "\376\0\0\2\0";

  /** Version 10 of the handshake, which offers the 4.1 protocol and native passwords. */
  private static final String GREETING =
      "\n8.0.40\0\1\0\0\0saltsalt\0\17\242\41\2\0\10\0\25"
          + "\0".repeat(10)
          + "saltsaltsalt\0mysql_native_password\0";

  private Mysql() {}

  /** Returns the port of a server in which {@code sleep} lasts until it is killed. */
  static int start(Stage stage) throws IOException {
    Semaphore killed = new Semaphore(0);
    return Servers.start(
        stage,
        client -> {
          var requests = new DataInputStream(client.getInputStream());
          write(client, 0, GREETING);
          read(requests);
          write(client, 2, OK);
          for (String sql = read(requests); sql.charAt(0) != QUIT; sql = read(requests)) {
            if (sql.contains("sleep(")) {
              killed.acquireUninterruptibly();
              write(client, 1, "\377\45\5#70100Query execution was interrupted");
            } else if (sql.contains("select")) {
              write(
                  client,
                  1,
                  "\2",
                  column("max_allowed_packet"),
                  column("wait_timeout"),
                  END,
                  text("1048576") + text("28800"),
                  END);
            } else {
              write(client, 1, OK);
              if (sql.contains("kill query")) {
                killed.release();
              }
            }
          }
        });
  }

  private static String column(String name) {
    return text("def") + "\0\0\0" + text(name) + "\0\14\41\0\40\0\0\0\375\0\0\0\0\0";
  }

  private static String text(String value) {
    return (char) value.length() + value;
  }

  private static String read(DataInputStream requests) throws IOException {
    int length = Integer.reverseBytes(requests.readInt()) & 0xffffff;
    return new String(requests.readNBytes(length), UTF_8).toLowerCase(Locale.ROOT);
  }

  private static void write(Socket client, int firstNumber, String... packets) throws IOException {
    var bytes = new ByteArrayOutputStream();
    var reply = new DataOutputStream(bytes);
    for (int i = 0; i < packets.length; i++) {
      reply.writeInt(Integer.reverseBytes(packets[i].length()) | (firstNumber + i));
      reply.writeBytes(packets[i]);
    }
    bytes.writeTo(client.getOutputStream());
  }
}
