package dev.ambit.libraries.trial.seventh;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.jdbc.MysqlDataSource;
import com.mysql.cj.protocol.StandardSocketFactory;
import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Scenario.Script;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Loopback;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import dev.ambit.libraries.trial.Scratch;
import dev.ambit.libraries.trial.Servers;
import java.io.BufferedReader;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.hibernate.search.backend.lucene.analysis.LuceneAnalysisConfigurer;
import org.hibernate.search.mapper.pojo.mapping.definition.annotation.AnnotatedTypeSource;
import org.hibernate.search.mapper.pojo.mapping.definition.annotation.DocumentId;
import org.hibernate.search.mapper.pojo.mapping.definition.annotation.FullTextField;
import org.hibernate.search.mapper.pojo.mapping.definition.annotation.Indexed;
import org.hibernate.search.mapper.pojo.mapping.definition.annotation.SearchEntity;
import org.hibernate.search.mapper.pojo.standalone.mapping.CloseableSearchMapping;
import org.hibernate.search.mapper.pojo.standalone.mapping.SearchMapping;
import org.hibernate.search.mapper.pojo.standalone.session.SearchSession;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.MariaDbPoolDataSource;
import org.rocksdb.AbstractEventListener;
import org.rocksdb.FlushJobInfo;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.listener.ChannelTopic;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;

/** Hibernate Search, MariaDB's and MySQL's drivers, RocksDB and Spring Data Redis. */
public final class StorageCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Hibernate Search indexes in the background", FirstUse.queued(StorageCatalogue::search));
    scenarios.add("MariaDB's pool lends a connection", StorageCatalogue::mariadb);
    scenarios.add(
        "MySQL's driver cancels slow queries",
        FirstUse.oneByOne(Mysql::start, StorageCatalogue::mysql));
    scenarios.add("RocksDB reports flushes", FirstUse.oneByOne(StorageCatalogue::rocksDb));
    scenarios.add(
        "Spring Data Redis calls a listener",
        FirstUse.queued(Servers::redis, StorageCatalogue::redis));
  }

  /** What Hibernate Search indexes. */
  @SearchEntity
  @Indexed
  public static final class Note {
    @DocumentId public final String id;

    @FullTextField(analyzer = "witnessed")
    public final String text;

    Note(String text) {
      this.id = text;
      this.text = text;
    }
  }

  private static Sender search(Stage stage, Witness witness) {
    Analyzer analyzer =
        new Analyzer() {
          @Override
          protected TokenStreamComponents createComponents(String field) {
            var tokenizer = new KeywordTokenizer();
            return new TokenStreamComponents(
                reader -> {
                  new BufferedReader(reader).lines().forEach(witness::see);
                  tokenizer.setReader(reader);
                },
                tokenizer);
          }
        };
    LuceneAnalysisConfigurer analysis = context -> context.analyzer("witnessed").instance(analyzer);
    CloseableSearchMapping mapping =
        stage.closing(
            SearchMapping.builder(AnnotatedTypeSource.fromClasses(Note.class))
                .property("hibernate.search.backend.directory.type", "local-heap")
                .property("hibernate.search.backend.analysis.configurer", analysis)
                .property("hibernate.search.indexing.plan.synchronization.strategy", "async")
                .build());
    return message -> {
      try (SearchSession session = mapping.createSession()) {
        session.indexingPlan().add(new Note(message));
      }
    };
  }

  private static Script mariadb(Stage outer) throws Exception {
    String url =
        "jdbc:mariadb://%s:%d/?user=trial&sslMode=disable&maxPoolSize=1&registerJmxPool=false"
            .formatted(Loopback.HOST, Mysql.start(outer));
    return OwnWork.borrowing(
            stage -> {
              MariaDbPoolDataSource pool = stage.closing(new MariaDbPoolDataSource(url));
              Object returning = new Object();
              return () -> {
                Connection connection = pool.getConnection();
                return () -> {
                  // The pool loses a connection that is closed before its last borrower's close
                  // returns.
                  synchronized (returning) {
                    connection.close();
                  }
                };
              };
            })
        .setUp(outer);
  }

  /** What MySQL's driver asks for each connection, including the one that cancels a query. */
  public static final class Sockets extends StandardSocketFactory {
    private static volatile @Nullable Witness witness;

    @Override
    protected Socket createSocket(PropertySet settings) {
      Objects.requireNonNull(witness).seeLatest();
      return new Socket();
    }
  }

  private static Sender mysql(Stage stage, Witness witness, int port) throws SQLException {
    Sockets.witness = witness;
    var source = new MysqlDataSource();
    source.setUrl(
        "jdbc:mysql://%s:%d/?user=trial&sslMode=DISABLED&socketFactory=%s"
            .formatted(Loopback.HOST, port, Sockets.class.getName()));
    Connection connection = stage.closing(source.getConnection());
    return message -> {
      try (Statement statement = connection.createStatement()) {
        statement.setQueryTimeout(1);
        statement.execute("select sleep(60)");
        stage.check(false, "The query was not cancelled");
      } catch (SQLTimeoutException expected) {
        // The driver's timer has connected and killed it.
      }
    };
  }

  private static Sender rocksDb(Stage stage, Witness witness) throws Exception {
    RocksDB.loadLibrary();
    var listener =
        stage.closing(
            new AbstractEventListener(
                AbstractEventListener.EnabledEventCallback.ON_FLUSH_COMPLETED) {
              @Override
              public void onFlushCompleted(RocksDB database, FlushJobInfo flush) {
                witness.seeLatest();
              }
            });
    Options options =
        stage.closing(new Options()).setCreateIfMissing(true).setListeners(List.of(listener));
    RocksDB database = stage.closing(RocksDB.open(options, Scratch.directory(stage).toString()));
    FlushOptions later = stage.closing(new FlushOptions()).setWaitForFlush(false);
    return message -> {
      database.put(message.getBytes(UTF_8), new byte[1]);
      database.flush(later);
    };
  }

  private static Sender redis(Stage stage, Witness witness, int port) {
    var connections =
        new LettuceConnectionFactory(new RedisStandaloneConfiguration(Loopback.HOST, port));
    connections.afterPropertiesSet();
    stage.atEnd(connections::destroy);
    var container = new RedisMessageListenerContainer();
    container.setConnectionFactory(connections);
    container.addMessageListener(
        (message, pattern) -> witness.see(new String(message.getBody(), UTF_8)),
        new ChannelTopic("trial"));
    container.afterPropertiesSet();
    container.start();
    stage.atEnd(container::destroy);
    var template = new StringRedisTemplate(connections);
    return message -> template.convertAndSend("trial", message);
  }
}
