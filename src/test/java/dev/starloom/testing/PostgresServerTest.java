package dev.starloom.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class PostgresServerTest {
  @Test
  void everyUrlIsAnotherEmptyDatabase() throws SQLException {
    for (int i = 0; i < 2; i++) {
      try (Connection connection = DriverManager.getConnection(PostgresServer.newDatabaseUrl());
          Statement statement = connection.createStatement()) {
        statement.execute("create table same_name as select current_setting('wal_level') as level");
        try (ResultSet rows = statement.executeQuery("select level from same_name")) {
          assertThat(rows.next()).isTrue();
          assertThat(rows.getString(1)).isEqualTo("logical");
        }
      }
    }
  }
}
