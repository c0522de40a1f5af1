package dev.ambit.libraries.trial.sixth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.conformance.harness.Waits;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Peers;
import dev.ambit.libraries.trial.Servers;
import dev.ambit.testing.Jdk;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.net.SocketFactory;
import org.apache.derby.drda.NetworkServerControl;
import org.apache.solr.client.solrj.SolrRequest;
import org.apache.solr.client.solrj.impl.BinaryRequestWriter;
import org.apache.solr.client.solrj.request.UpdateRequest;
import org.apache.solr.common.SolrInputDocument;
import org.postgresql.jdbc.PgStatement;

/** Derby, PostgreSQL's driver and SolrJ. */
public final class DatabasesCatalogue implements Catalogue {
  private static final int CANCEL_REQUEST = 80877102;

  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Derby's server calls a procedure", FirstUse.oneByOne(DatabasesCatalogue::derby));
    scenarios.add(
        "PostgreSQL's driver cancels slow queries",
        FirstUse.oneByOne(DatabasesCatalogue::slowServer, DatabasesCatalogue::postgres));
    scenarios.add(
        "SolrJ streams updates",
        outer -> {
          String url = "http://" + Peers.collector(outer) + "/solr/trial";
          return FirstUse.queued((stage, witness) -> solr(stage, witness, url)).setUp(outer);
        });
  }

  @Override
  public List<String> jvmOptions(Jdk jdk) {
    return List.of("-Dderby.stream.error.method=java.io.OutputStream.nullOutputStream");
  }

  private static Sender derby(Stage stage, Witness witness) throws Exception {
    NamedCallbacks.reportTo(witness);
    InetSocketAddress address = Peers.freeAddress();
    var server = new NetworkServerControl(address.getAddress(), address.getPort());
    server.start(null);
    stage.atEnd(server::shutdown);
    Waits.until(() -> answers(server));
    Connection connection =
        stage.closing(
            DriverManager.getConnection(
                "jdbc:derby://"
                    + Loopback.HOST
                    + ":"
                    + address.getPort()
                    + "/memory:trial;create=true"));
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "create procedure see(message varchar(9)) language java parameter style java external name '%s.see'"
              .formatted(NamedCallbacks.class.getName()));
    }
    return message -> {
      try (CallableStatement call = connection.prepareCall("call see(?)")) {
        call.setString(1, message);
        call.execute();
      }
    };
  }

  private static boolean answers(NetworkServerControl server) {
    try {
      server.ping();
      return true;
    } catch (Exception notYet) {
      return false;
    }
  }

  /** Returns the port of a PostgreSQL in which {@code pg_sleep} lasts until it is cancelled. */
  private static int slowServer(Stage stage) throws IOException {
    Semaphore cancelled = new Semaphore(0);
    return Servers.start(
        stage,
        client -> {
          var requests = new DataInputStream(client.getInputStream());
          var replies = new DataOutputStream(client.getOutputStream());
          int length = requests.readInt();
          int code = requests.readInt();
          requests.skipNBytes(length - 8L);
          if (code == CANCEL_REQUEST) {
            cancelled.release();
            return;
          }
          reply(replies, 'R', "\0\0\0\0");
          reply(replies, 'S', "server_version\0" + "17.0\0");
          reply(replies, 'K', "pid_key_");
          reply(replies, 'Z', "I");
          while (requests.read() == 'Q') {
            if (new String(requests.readNBytes(requests.readInt() - 4), UTF_8)
                .contains("pg_sleep")) {
              cancelled.acquireUninterruptibly();
              reply(replies, 'E', "SERROR\0C57014\0Mcancelled\0\0");
            } else {
              reply(replies, 'C', "SET\0");
            }
            reply(replies, 'Z', "I");
          }
        });
  }

  private static void reply(DataOutputStream replies, char type, String body) throws IOException {
    replies.write(type);
    replies.writeInt(body.length() + 4);
    replies.writeBytes(body);
  }

  private static Sender postgres(Stage stage, Witness witness, int port) throws SQLException {
    NamedCallbacks.reportTo(witness);
    Connection connection =
        stage.closing(
            DriverManager.getConnection(
                "jdbc:postgresql://"
                    + Loopback.HOST
                    + ":"
                    + port
                    + "/trial?user=trial&password=trial&sslmode=disable&gssEncMode=disable"
                    + "&preferQueryMode=simple&loginTimeout=30&socketFactory="
                    + Sockets.class.getName()));
    return message -> {
      try (Statement statement = connection.createStatement()) {
        statement.unwrap(PgStatement.class).setQueryTimeoutMs(200);
        statement.execute("select pg_sleep(60)");
        stage.check(false, "The query was not cancelled");
      } catch (SQLException e) {
        stage.check("57014".equals(e.getSQLState()), e.toString());
      }
    };
  }

  /** The driver asks it for an unconnected socket at each login and each cancellation. */
  public static final class Sockets extends SocketFactory {
    @Override
    public Socket createSocket() {
      NamedCallbacks.seeLatest();
      return new Socket();
    }

    @Override
    public Socket createSocket(String host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }
  }

  @SuppressWarnings("deprecation") // Its successor needs an older Jetty than this module's.
  private static Sender solr(Stage stage, Witness witness, String url) {
    var client =
        stage.closing(
            new org.apache.solr.client.solrj.impl.ConcurrentUpdateSolrClient.Builder(url)
                .withQueueSize(10)
                .withThreadCount(1)
                .build());
    client.setRequestWriter(
        new BinaryRequestWriter() {
          @Override
          public void write(SolrRequest<?> request, OutputStream body) throws IOException {
            ((UpdateRequest) request)
                .getDocuments()
                .forEach(it -> witness.see((String) it.getFieldValue("id")));
            super.write(request, body);
          }
        });
    return message -> client.add(new SolrInputDocument("id", message));
  }
}
