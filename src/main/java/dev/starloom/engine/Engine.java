package dev.starloom.engine;

import dev.starloom.project.Project;
import java.util.Optional;

/** A kind of database that can hold a warehouse. A process has one instance of each. */
public interface Engine {
  /** How its JDBC URLs start, such as {@code jdbc:duckdb:}. */
  String urlPrefix();

  default boolean accepts(String url) {
    return url.startsWith(urlPrefix()) && url.length() > urlPrefix().length();
  }

  /** What is wrong with a URL that it accepts, if anything. */
  default Optional<String> faultIn(String url) {
    return Optional.empty();
  }

  /** A text that is equal for projects which mean the same warehouse. */
  default String identityOf(Project project) {
    return project.warehouse().url();
  }

  Warehouse open(Project project, Warehouse.Access access, WorkContext context);

  Confinement confinement();

  /** Keeps what the engine needs to serve many openers, until the result is closed. */
  default HeldWarehouse hold(Project project, WorkContext context) {
    return this::open;
  }

  /** A warehouse that a long-running process holds. */
  interface HeldWarehouse extends AutoCloseable {
    Warehouse open(Project project, Warehouse.Access access, WorkContext context);

    @Override
    default void close() {}
  }
}
