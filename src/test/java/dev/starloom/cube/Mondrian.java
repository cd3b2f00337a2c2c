package dev.starloom.cube;

import static dev.starloom.cube.DebianJars.call;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Debian's Mondrian, an independent MDX engine, on a DuckDB file. */
public final class Mondrian implements AutoCloseable {
  private static final ClassLoader LOADER =
      DebianJars.loader(
          Stream.of(
                  "mondrian",
                  "olap4j",
                  "log4j-1.2",
                  "commons-collections3",
                  "commons-lang",
                  "commons-io",
                  "commons-dbcp",
                  "commons-pool",
                  "commons-vfs2",
                  "commons-logging",
                  "commons-math",
                  "eigenbase-properties",
                  "eigenbase-xom",
                  "eigenbase-resgen",
                  "cup_runtime")
              .map(DebianJars::jar));

  private final Object connection;

  /** Each axis's tuples as captions, and the cells with the first axis changing fastest. */
  public record Grid(List<List<String>> axes, List<Object> cells) {}

  public Mondrian(Path warehouse, Path schema) throws ClassNotFoundException {
    // Done in SQL, its TopCount returns too many rows on DuckDB and its Filter too few.
    System.setProperty("mondrian.native.filter.enable", "false");
    System.setProperty("mondrian.native.topcount.enable", "false");
    Object log = call(LOADER.loadClass("org.apache.log4j.Logger"), "getRootLogger");
    call(log, "setLevel", call(LOADER.loadClass("org.apache.log4j.Level"), "toLevel", "OFF"));
    String settings =
        "Provider=mondrian;JdbcDrivers=org.duckdb.DuckDBDriver;Jdbc=jdbc:duckdb:%s;Catalog=%s"
            .formatted(warehouse, schema.toUri());
    connection =
        within(() -> call(type("mondrian.olap.DriverManager"), "getConnection", settings, null));
  }

  private static Class<?> type(String name) {
    try {
      return LOADER.loadClass(name);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  /** It finds its dialects through the thread's loader. */
  private static <T> T within(Supplier<T> work) {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(LOADER);
    try {
      return work.get();
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  /** Evaluates a query, with no cell read out yet. */
  public Object execute(String mdx) {
    return within(() -> call(connection, "execute", call(connection, "parseQuery", mdx)));
  }

  public Grid grid(String mdx) {
    Object result = execute(mdx);
    List<List<String>> axes = new ArrayList<>();
    for (Object axis : (Object[]) call(result, "getAxes")) {
      axes.add(
          ((List<?>) call(axis, "getPositions"))
              .stream()
                  .map(
                      tuple ->
                          ((List<?>) tuple)
                              .stream()
                                  .map(member -> (String) call(member, "getName"))
                                  .collect(joining(" / ")))
                  .toList());
    }
    List<Object> cells = new ArrayList<>();
    for (int ordinal = 0;
        ordinal < axes.stream().mapToInt(List::size).reduce(1, (a, b) -> a * b);
        ordinal++) {
      int[] at = new int[axes.size()];
      for (int i = 0, rest = ordinal; i < at.length; rest /= axes.get(i++).size()) {
        at[i] = rest % axes.get(i).size();
      }
      cells.add(call(call(result, "getCell", (Object) at), "getValue"));
    }
    return new Grid(axes, cells);
  }

  /** Empties its cell cache; it keeps its members. */
  public void forgetCells() {
    Object control = call(connection, "getCacheControl", (Object) null);
    for (Object cube : (Object[]) call(call(connection, "getSchema"), "getCubes")) {
      call(control, "flush", call(control, "createMeasuresRegion", cube));
    }
  }

  @Override
  public void close() {
    call(connection, "close");
  }
}
