package dev.starloom.testing;

import java.util.concurrent.atomic.AtomicInteger;

/** One private PostgreSQL per test JVM, started on first use by {@code scripts/postgres}. */
public final class PostgresServer {
  private static final String ADMIN_URL = ServerScript.serve("scripts/postgres");
  private static final AtomicInteger DATABASES = new AtomicInteger();

  private PostgresServer() {}

  /** The JDBC URL, login included, of a new and empty database. The user is a superuser. */
  public static String newDatabaseUrl() {
    String name = "test_" + DATABASES.incrementAndGet();
    ServerScript.execute(ADMIN_URL, "create database " + name);
    return ADMIN_URL.replace("/postgres?", "/" + name + "?");
  }
}
