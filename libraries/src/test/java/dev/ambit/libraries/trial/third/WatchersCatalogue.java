package dev.ambit.libraries.trial.third;

import com.coreoz.wisp.Scheduler;
import com.coreoz.wisp.schedule.Schedules;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.Peers;
import dev.ambit.libraries.trial.Scratch;
import io.methvin.watcher.DirectoryChangeEvent;
import io.methvin.watcher.DirectoryWatcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import org.apache.commons.jcs3.JCS;
import org.apache.commons.jcs3.access.CacheAccess;
import org.apache.commons.jcs3.engine.behavior.IElementAttributes;
import org.apache.commons.jcs3.engine.control.event.behavior.IElementEvent;
import org.apache.commons.jcs3.engine.control.event.behavior.IElementEventHandler;
import org.apache.commons.vfs2.FileChangeEvent;
import org.apache.commons.vfs2.FileListener;
import org.apache.commons.vfs2.impl.DefaultFileMonitor;
import org.apache.commons.vfs2.impl.DefaultFileSystemManager;
import org.apache.commons.vfs2.provider.local.DefaultLocalFileProvider;
import org.hsqldb.server.Server;
import org.hsqldb.trigger.Trigger;
import org.jspecify.annotations.Nullable;

/** Commons JCS, Commons VFS, directory-watcher, HSQLDB and Wisp. */
public final class WatchersCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add("Commons JCS reports evictions", FirstUse.queued(WatchersCatalogue::jcs));
    scenarios.add("Commons VFS reports new files", FirstUse.queued(WatchersCatalogue::vfs));
    scenarios.add(
        "directory-watcher reports new files",
        FirstUse.queued(WatchersCatalogue::directoryWatcher));
    scenarios.add(
        "HSQLDB fires queued triggers",
        FirstUse.queued(
            (stage, witness) -> inserter(stage, witness, "jdbc:hsqldb:mem:embedded", 16)));
    scenarios.add(
        "HSQLDB's server fires triggers",
        FirstUse.oneByOne((stage, witness) -> inserter(stage, witness, hsqldbServer(stage), 0)));
    scenarios.add("Wisp runs jobs", FirstUse.queued(WatchersCatalogue::wisp));
  }

  private static Sender jcs(Stage stage, Witness witness) {
    Properties settings = new Properties();
    settings.setProperty("jcs.default", "");
    settings.setProperty(
        "jcs.default.cacheattributes", "org.apache.commons.jcs3.engine.CompositeCacheAttributes");
    settings.setProperty("jcs.default.cacheattributes.MaxObjects", "0");
    JCS.setConfigProperties(settings);
    CacheAccess<String, String> cache = JCS.getInstance("trial");
    stage.atEnd(JCS::shutdown);
    return message -> {
      IElementAttributes attributes = cache.getDefaultElementAttributes();
      attributes.addElementEventHandler(
          new IElementEventHandler() {
            @Override
            public <T> void handleElementEvent(IElementEvent<T> event) {
              witness.see(message);
            }
          });
      cache.put(message, "value", attributes);
    };
  }

  private static Sender vfs(Stage stage, Witness witness) throws IOException {
    Path directory = Scratch.directory(stage);
    DefaultFileSystemManager files = stage.closing(new DefaultFileSystemManager());
    files.addProvider("file", new DefaultLocalFileProvider());
    files.init();
    DefaultFileMonitor monitor =
        new DefaultFileMonitor(
            new FileListener() {
              @Override
              public void fileCreated(FileChangeEvent event) {
                witness.see(event.getFileObject().getName().getBaseName());
              }

              @Override
              public void fileChanged(FileChangeEvent event) {}

              @Override
              public void fileDeleted(FileChangeEvent event) {}
            });
    monitor.setDelay(Duration.ofMillis(20));
    monitor.addFile(files.toFileObject(directory.toFile()));
    monitor.start();
    stage.atEnd(monitor::stop);
    return message -> Files.createFile(directory.resolve(message));
  }

  private static Sender directoryWatcher(Stage stage, Witness witness) throws IOException {
    Path directory = Scratch.directory(stage);
    DirectoryWatcher watcher =
        DirectoryWatcher.builder()
            .path(directory)
            .listener(
                event -> {
                  if (event.eventType() == DirectoryChangeEvent.EventType.CREATE) {
                    witness.see(directory.relativize(event.path()).toString());
                  }
                })
            .build();
    stage.keep(watcher.watchAsync());
    stage.atEnd(watcher::close);
    return message -> Files.createFile(directory.resolve(message));
  }

  private static String hsqldbServer(Stage stage) throws IOException {
    Server server = new Server();
    server.setLogWriter(null);
    server.setNoSystemExit(true);
    server.setAddress(Loopback.HOST);
    server.setPort(Peers.freeAddress().getPort());
    server.setDatabaseName(0, "served");
    server.setDatabasePath(0, "mem:served");
    server.start();
    stage.atEnd(server::stop);
    return "jdbc:hsqldb:hsql://" + Loopback.HOST + ":" + server.getPort() + "/served";
  }

  /** With a queue of size 0, the trigger fires on the thread that runs the statement. */
  private static Sender inserter(Stage stage, Witness witness, String url, int queueSize)
      throws SQLException {
    Audit.witness = witness;
    Connection connection = stage.closing(DriverManager.getConnection(url, "SA", ""));
    Statement statement = connection.createStatement();
    stage.atEnd(() -> statement.execute("DROP TABLE orders"));
    statement.execute("CREATE TABLE orders (id VARCHAR(20))");
    statement.execute(
        "CREATE TRIGGER audit AFTER INSERT ON orders FOR EACH ROW QUEUE %d CALL \"%s\""
            .formatted(queueSize, Audit.class.getName()));
    PreparedStatement insert = connection.prepareStatement("INSERT INTO orders VALUES (?)");
    return message -> {
      insert.setString(1, message);
      insert.executeUpdate();
    };
  }

  private static Sender wisp(Stage stage, Witness witness) {
    Scheduler scheduler = new Scheduler();
    stage.atEnd(scheduler::gracefullyShutdown);
    return message ->
        scheduler.schedule(
            message,
            () -> witness.see(message),
            Schedules.executeOnce(Schedules.fixedDelaySchedule(Duration.ofMillis(10))));
  }

  /** HSQLDB makes it by name, so the witness is static. */
  public static final class Audit implements Trigger {
    private static volatile @Nullable Witness witness;

    @Override
    public void fire(int type, String trigger, String table, Object[] before, Object[] after) {
      Objects.requireNonNull(witness).see((String) after[0]);
    }
  }
}
