package dev.ambit.libraries.trial.fourth;

import dev.ambit.conformance.harness.Catalogue;
import dev.ambit.conformance.harness.Stage;
import dev.ambit.libraries.Witness;
import dev.ambit.libraries.Witness.Sender;
import dev.ambit.libraries.trial.FirstUse;
import dev.ambit.libraries.trial.OwnWork;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.AgroalDataSourceListener;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.apache.commons.dbcp2.BasicDataSource;
import org.apache.tomcat.jdbc.pool.DataSource;

/** Agroal, Commons DBCP and Tomcat's JDBC pool. */
public final class PoolsCatalogue implements Catalogue {
  @Override
  public void addTo(Scenarios scenarios) {
    scenarios.add(
        "Agroal lends a connection",
        OwnWork.borrowing(stage -> agroal(stage, false)::getConnection));
    scenarios.add(
        "Agroal reports new connections", FirstUse.oneByOne(PoolsCatalogue::newConnections));
    scenarios.add("Commons DBCP lends a connection", OwnWork.borrowing(PoolsCatalogue::dbcp));
    scenarios.add(
        "Tomcat's JDBC pool lends a connection", OwnWork.borrowing(PoolsCatalogue::tomcat));
  }

  private static AgroalDataSource agroal(
      Stage stage, boolean flushOnClose, AgroalDataSourceListener... listeners) throws Exception {
    var settings =
        new AgroalDataSourceConfigurationSupplier()
            .connectionPoolConfiguration(
                pool ->
                    pool.maxSize(1)
                        .flushOnClose(flushOnClose)
                        .validationTimeout(Duration.ofMinutes(2))
                        .connectionFactoryConfiguration(
                            it -> it.jdbcUrl("jdbc:h2:mem:agroal;DB_CLOSE_DELAY=-1")));
    return stage.closing(AgroalDataSource.from(settings, listeners));
  }

  private static Sender newConnections(Stage stage, Witness witness) throws Exception {
    AgroalDataSource pool =
        agroal(
            stage,
            true,
            new AgroalDataSourceListener() {
              @Override
              public void beforeConnectionCreation() {
                witness.seeLatest();
              }
            });
    return message -> pool.getConnection().close();
  }

  private static Callable<AutoCloseable> dbcp(Stage stage) {
    BasicDataSource pool = stage.closing(new BasicDataSource());
    pool.setUrl("jdbc:h2:mem:dbcp");
    pool.setMaxTotal(1);
    pool.setDurationBetweenEvictionRuns(Duration.ofMillis(50));
    return pool::getConnection;
  }

  private static Callable<AutoCloseable> tomcat(Stage stage) {
    DataSource pool = new DataSource();
    pool.setDriverClassName("org.h2.Driver");
    pool.setUrl("jdbc:h2:mem:tomcat");
    pool.setInitialSize(1);
    pool.setMinIdle(1);
    pool.setMaxIdle(1);
    pool.setMaxActive(1);
    stage.atEnd(pool::close);
    return pool::getConnection;
  }
}
