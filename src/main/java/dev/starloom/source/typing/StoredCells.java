package dev.starloom.source.typing;

import static dev.starloom.engine.Query.query;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import dev.starloom.engine.Table;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A stored column's distinct values, read under a new type as their source's cells would be. */
public final class StoredCells implements Input {
  /** The columns of {@link #converted}. */
  public static final String OLD = "__old";

  public static final String NEW = "__new";

  private static final String CELL = "cell";

  private final Job job;
  private final Column column;
  private final ColumnType stored;
  private final SpooledRows rows;
  private final Spellings spellings;

  /** Fetches the values that a query of one column gives, none of them NULL. */
  public StoredCells(
      Job source, ColumnType stored, ColumnType wanted, Session warehouse, Relation values) {
    this.column = new Column(CELL, wanted);
    this.job = source.withColumns(List.of(column));
    this.stored = stored;
    try (SpooledRows spool = new SpooledRows(job)) {
      rows = spool;
      warehouse.stream(values, row -> add(spool, row.text(0)));
    } catch (IOException e) {
      throw JdbcSession.failure(e);
    }
    this.spellings = Spellings.ofSample(job, this);
  }

  private static void add(SpooledRows spool, String cell) {
    try {
      spool.add(0, 0, null, new String[] {cell});
    } catch (IOException e) {
      throw JdbcSession.failure(e);
    }
  }

  /** Why not all of the values can be read, to follow the column's name; empty if they can. */
  public Optional<String> fault() {
    return spellings.settle(column, located()).or(this::unfitValue);
  }

  private Optional<String> unfitValue() {
    Conversion conversion = new Conversion(job, this, column, spellings);
    String cell = conversion.cleaned(CELL);
    return job.session()
        .first(
            query(
                "select %s, %s from %s where %s is not null and (%s) is null order by 1",
                OLD, conversion.complaint(cell), located(), cell, conversion.ofRawCell()))
        .map(
            row ->
                "holds \""
                    + row.text(0)
                    + "\", which "
                    + row.text(1)
                    + ". If it stands for no value, list it under nulls of "
                    + job.source().name()
                    + ".");
  }

  /** Each value under its old type and its new one. {@link #fault} must have found none. */
  public Table converted() {
    return job.store(
        "converted",
        query(
            "select %s::%s as %1$s, (%s)::%s as %s from %s",
            OLD,
            stored,
            new Conversion(job, this, column, spellings).ofRawCell(),
            column.type(),
            NEW,
            located()));
  }

  @Override
  public Relation located() {
    return query(
        "select * replace (%s as %s), %2$s as %s from %s", asWritten(), CELL, OLD, rows.located());
  }

  /** Gives back what the old type lost of how the source wrote a value. */
  private String asWritten() {
    String format = job.source().dateFormat();
    if (stored.equals(ColumnType.BOOLEAN) && ColumnType.isNumber(column.type())) {
      return CELL + "::boolean::int::varchar";
    }
    boolean hasLostZeros =
        ColumnType.isNumber(stored)
            && ColumnType.isTime(column.type())
            && format != null
            && format.matches("(?:yy|uu|MM|dd|HH|mm|ss|DDD)+");
    return hasLostZeros
        ? "repeat('0', %s - length(%s)) || %2$s".formatted(requireNonNull(format).length(), CELL)
        : CELL;
  }

  @Override
  public Optional<Relation> ifFaultless() {
    return Optional.of(located());
  }

  @Override
  public List<String> sample(String name) {
    return List.of();
  }

  @Override
  public Form formOf(String name) {
    return job.source().file() == null ? Form.EXACT : Form.WRITTEN;
  }

  /** The separator of the files that they came from is not known any more. */
  @Override
  public boolean prefersDecimalPoint() {
    return false;
  }
}
