package dev.starloom.load;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.and;
import static dev.starloom.engine.sql.Sql.anyNull;
import static dev.starloom.engine.sql.Sql.noneNull;
import static dev.starloom.engine.sql.Sql.or;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Relation;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gives new rows the surrogate keys of their dimensions' members, and adds the members that are
 * missing. Stored rows are kept right by {@code fact.LateChangeRepointer}.
 *
 * @param time the column that picks each version; null for the current ones
 */
public record SurrogateKeyLookup(
    LoadContext context, List<DimensionReference> references, @Nullable String time) {
  /** Storing up to so many rows once more costs less than a pass over a large dimension. */
  private static final long FEW_ROWS = 1_000_000;

  /** Makes sure that every member the rows refer to exists. */
  public void addMissingMembers(Relation rows) {
    references.forEach(reference -> reference.requireKeysFit(context, rows));
    references.forEach(reference -> reference.dimension().addMembersFor(context, reference, rows));
  }

  /** These columns of the rows, then each reference's surrogate key. */
  public Relation withSurrogateKeys(Relation rows, List<String> columns) {
    return withSurrogateKeys(CountedRows.uncounted(rows), columns);
  }

  public Relation withSurrogateKeys(CountedRows rows, List<String> columns) {
    return lookUp(rows, columns, reference -> false);
  }

  /** The same, without the rows that refer to a member which has yet to be inferred. */
  private Relation withKnownKeysOnly(CountedRows rows, List<String> columns) {
    return lookUp(rows, columns, SurrogateKeyLookup::infers);
  }

  private Relation lookUp(
      CountedRows rows, List<String> columns, Predicate<DimensionReference> mustMatch) {
    Dialect dialect = context.dialect();
    List<String> selected =
        new ArrayList<>(columns.stream().map(column -> quote("r", column)).toList());
    List<String> isSeen = new ArrayList<>();
    StringBuilder joins = new StringBuilder();
    CountedRows timed =
        time == null
            ? rows
            : new CountedRows(
                query(
                    "select *, %s as __when from %s as w",
                    ScdColumns.versionTime(dialect, "w", time), rows),
                rows.count());
    for (int i = 0; i < references.size(); i++) {
      DimensionReference reference = references.get(i);
      DimensionTable.KeyJoin keyJoin =
          goesByTime(reference)
              ? joinAsOf(timed, reference, "d" + i)
              : reference.dimension().keyJoin(dialect, "d" + i, reference.keyValues(dialect, "r"));
      selected.add(
          "coalesce("
              + keyJoin.key()
              + ", "
              + ScdColumns.UNKNOWN
              + ") as "
              + quote(reference.column()));
      joins.append(keyJoin.join());
      if (mustMatch.test(reference)) {
        isSeen.add(or(List.of(keyJoin.key() + " is not null", anyNull("r", reference.by()))));
      }
    }

    return query(
        "select %s\nfrom %s as r%s%s",
        String.join(", ", selected),
        timed,
        joins,
        // As one opaque test, it can't make DuckDB expect few rows and hash them all.
        isSeen.isEmpty() ? "" : "\nwhere coalesce(" + and(isSeen) + ", false)");
  }

  private DimensionTable.KeyJoin joinAsOf(
      CountedRows timed, DimensionReference reference, String alias) {
    DimensionTable dimension = reference.dimension();
    SpanJoin join =
        SpanJoin.holding(
            context.session(),
            new SpanJoin.Side(timed, "r", reference.keyValues(context.dialect(), "r"))
                .at("r.__when"),
            SpanJoin.Side.keyedBy(
                    CountedRows.uncounted(dimension.table()),
                    alias,
                    Column.namesOf(dimension.key()))
                .versions()
                .countedBy(closedVersions(reference)));
    return new DimensionTable.KeyJoin(
        "\nleft join " + join.spans() + " as " + alias + " on " + join.condition(),
        quote(alias, dimension.surrogateKey()));
  }

  private static Relation closedVersions(DimensionReference reference) {
    return Relations.where(reference.dimension().table(), "not " + ScdColumns.IS_CURRENT);
  }

  /** While each member has one version, time need not be compared. */
  private boolean goesByTime(DimensionReference reference) {
    return time != null
        && reference.isVersioned()
        && (context.outputs().keyRemap(reference.dimension().name()).isPresent()
            || context.session().hasRows(closedVersions(reference)));
  }

  private static boolean infers(DimensionReference reference) {
    return reference.dimension().infersMembers();
  }

  /**
   * Fills an empty table. Rows whose members are known go straight in, so that looking for unseen
   * members costs a second pass only if there are some.
   */
  public long insertIntoEmpty(
      CountedRows rows, List<String> columns, ToLongFunction<Relation> insert) {
    Dialect dialect = context.dialect();
    addGeneratedMembers(rows.rows());
    long inserted = insert.applyAsLong(withKnownKeysOnly(rows, columns));
    if (inserted == rows.countIn(context.session())) {
      return inserted;
    }
    List<String> isUnseen =
        references.stream()
            .filter(SurrogateKeyLookup::infers)
            .map(
                reference ->
                    "("
                        + noneNull(Relations.OUTER, reference.by())
                        + " and not "
                        + Relations.exists(
                            reference.dimension().table(),
                            reference.joinCondition(dialect, Relations.OUTER, "o"))
                        + ")")
            .toList();
    Relation rest =
        context
            .session()
            .materialize("unseen", Relations.whereOuter(rows.rows(), or(isUnseen)))
            .rows();
    addMissingMembers(rest);
    return inserted + insert.applyAsLong(withSurrogateKeys(rest, columns));
  }

  /**
   * Adds missing members and looks up the keys. An incremental load's members are usually all
   * known, so it looks up first, and only a shortfall costs a pass over each dimension.
   */
  public Relation addMembersAndLookUp(CountedRows rows, List<String> columns) {
    if (rows.count() > 0
        && rows.count() <= FEW_ROWS
        && references.stream().anyMatch(SurrogateKeyLookup::infers)) {
      addGeneratedMembers(rows.rows());
      CountedRows known =
          context.session().materialize("resolved", withKnownKeysOnly(rows, columns));
      if (known.count() == rows.count()) {
        return known.rows();
      }
    }
    addMissingMembers(rows.rows());
    return withSurrogateKeys(rows, columns);
  }

  private void addGeneratedMembers(Relation rows) {
    references.stream()
        .filter(SurrogateKeyLookup::infers)
        .forEach(reference -> reference.requireKeysFit(context, rows));
    new SurrogateKeyLookup(
            context, references.stream().filter(reference -> !infers(reference)).toList(), time)
        .addMissingMembers(rows);
  }
}
