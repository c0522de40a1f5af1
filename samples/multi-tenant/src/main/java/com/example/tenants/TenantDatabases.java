package com.example.tenants;

import java.util.HashMap;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.stereotype.Component;

/** Sends each query to its tenant's database, and one without a tenant to the default. */
@Component
class TenantDatabases extends AbstractRoutingDataSource {
  static final int TENANTS = 20;

  TenantDatabases() {
    Map<Object, Object> databases = new HashMap<>(Map.of("billing", create("billing")));
    for (int i = 0; i < TENANTS; i++) {
      databases.put("tenant" + i, create("tenant" + i));
    }
    setTargetDataSources(databases);
    setDefaultTargetDataSource(create("default"));
  }

  private static DataSource create(String name) {
    DataSource database = new DriverManagerDataSource("jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1");
    JdbcTemplate jdbc = new JdbcTemplate(database);
    jdbc.execute("create table owner (name varchar)");
    jdbc.update("insert into owner values (?)", name);
    return database;
  }

  @Override
  protected @Nullable Object determineCurrentLookupKey() {
    return TenantContext.get();
  }
}
