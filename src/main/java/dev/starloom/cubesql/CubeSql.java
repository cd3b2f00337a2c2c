package dev.starloom.cubesql;

import dev.starloom.cube.query.CubeReader;
import dev.starloom.cubesql.QueryNode.Select;
import dev.starloom.engine.Calculator;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.RowSink;
import dev.starloom.engine.Session;
import dev.starloom.engine.SyntaxTree;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.sql.SqlToken;
import dev.starloom.sql.UserSql;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import dev.starloom.warehouse.Warehouses;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers SQL on the cubes, for any number of threads. It starts nothing until it is asked. */
public final class CubeSql implements AutoCloseable {
  private static final int LONGEST_QUERY = 1_000_000;
  private static final int MOST_TOKENS = 100_000;
  private static final int DEEPEST = 100;

  private final Warehouses warehouses;
  private final ZoneId zone;
  private @Nullable Calculator calculator;

  public CubeSql(Warehouses warehouses, ZoneId zone) {
    this.warehouses = warehouses;
    this.zone = zone;
  }

  /**
   * Whether a statement names a table of schema {@code cube}. If it seems to, but is no query that
   * can be parsed, it counts too: running it says what is wrong.
   */
  public boolean readsCubes(String sql) {
    List<SqlToken> code = UserSql.of(sql).code();
    boolean namesSchema =
        IntStream.range(1, code.size())
            .anyMatch(
                at ->
                    code.get(at).text().equals(".")
                        && code.get(at - 1).isName()
                        && code.get(at - 1).name().equals(CubeTable.SCHEMA));
    if (!namesSchema) {
      return false;
    }
    try (JdbcSession session = warehouses.newSession(calculator())) {
      return parse(session, sql).tables().stream()
          .anyMatch(table -> table.schema().equals(CubeTable.SCHEMA));
    } catch (Failure unparsed) {
      return true;
    }
  }

  /**
   * The columns that a query would give. No cell is read.
   *
   * @param parameterTypes of {@code $1} and so on; text, or none, where the client has not said
   */
  public List<Column> describe(CubeReader reader, String sql, List<ColumnType> parameterTypes) {
    return answer(
        reader,
        sql,
        QueryConstants.ofTypes(parameterTypes, now()),
        QueryRunner.Goal.COLUMNS,
        QueryRunner::describe);
  }

  /**
   * Runs a query.
   *
   * @param parameters the values of {@code $1} and so on, of the classes that a {@code Row} has.
   *     Text takes the type that its place needs, as a quoted literal does
   */
  public void run(CubeReader reader, String sql, List<@Nullable Object> parameters, RowSink sink) {
    answer(
        reader,
        sql,
        QueryConstants.ofValues(parameters, now()),
        QueryRunner.Goal.ROWS,
        (runner, query) -> {
          runner.run(query, sink);
          return sink;
        });
  }

  private <T> T answer(
      CubeReader reader,
      String sql,
      QueryConstants constants,
      QueryRunner.Goal goal,
      BiFunction<QueryRunner, Select, T> work) {
    try (JdbcSession session =
        warehouses.cancelledBy(reader.cancellation()).newSession(calculator())) {
      return work.apply(
          new QueryRunner(calculator(), session, reader, goal),
          new QueryBinder(CubeTable.allOf(reader), constants)
              .bind(parse(session, sql).outermost(), null));
    } catch (StackOverflowError e) {
      throw Failure.of(ErrorCode.TOO_DEEP, "The query is nested too deeply.").causedBy(e);
    }
  }

  private ZonedDateTime now() {
    return ZonedDateTime.now(zone).truncatedTo(ChronoUnit.MICROS);
  }

  private synchronized Calculator calculator() {
    if (calculator == null) {
      calculator = warehouses.startCalculator(zone);
    }
    return calculator;
  }

  /** Unquoted names go to lower case first, since the tree does not say which were quoted. */
  private static SyntaxTree parse(Session session, String sql) {
    UserSql text = sql.length() > LONGEST_QUERY ? null : UserSql.of(sql);
    if (text == null || text.code().size() > MOST_TOKENS) {
      throw Failure.of(
          ErrorCode.TOO_LARGE,
          "A query on a cube may have 1,000,000 characters, and 100,000 words, values and signs.");
    }
    StringBuilder folded = new StringBuilder();
    int depth = 0;
    for (SqlToken token : text.tokens()) {
      depth += token.text().equals("(") ? 1 : token.text().equals(")") ? -1 : 0;
      if (depth > DEEPEST) {
        throw Failure.of(ErrorCode.TOO_DEEP, "A query on a cube may nest brackets 100 deep.");
      }
      folded.append(token.kind() == SqlToken.Kind.WORD ? token.name() : token.text());
    }
    return SyntaxTree.ofQuery(session, folded.toString());
  }

  @Override
  public synchronized void close() {
    if (calculator != null) {
      calculator.close();
    }
  }
}
