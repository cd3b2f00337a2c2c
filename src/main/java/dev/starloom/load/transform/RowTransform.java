package dev.starloom.load.transform;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.load.Changes;
import dev.starloom.load.LoadContext;
import dev.starloom.load.LoadDelta;
import dev.starloom.load.Relations;
import dev.starloom.load.StepMetrics;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Fingerprint;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.schema.SqlLogic;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.sql.UserSql;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a model's rows are made from its input: lookups, then derived columns, then a filter.
 *
 * @param whereAsWritten the filter before any {@link #rewriting}, which leaves its logic as it is
 * @param filtersByClock whether a row may pass the filter in one run and not in another
 * @param fields every column that results
 * @param lookedUp the columns that depend on a lookup
 * @param time the column at whose time lookups with a history are taken; null for the present
 */
public record RowTransform(
    ModelInput from,
    List<LookupJoin> lookups,
    List<DerivedColumn> derived,
    @Nullable String where,
    @Nullable String whereAsWritten,
    boolean filtersByClock,
    List<Field> fields,
    Set<String> lookedUp,
    @Nullable String time,
    Map<String, String> checks,
    @Nullable Rekeying rekeying,
    SqlLogic sqlLogic) {

  private static final String AS_OF = "__as_of";

  /**
   * A key that stands one for one for the input's own: a digest of it, and any columns left over.
   */
  public record Rekeying(DerivedColumn digest, List<String> key) {
    /** This key of rows that have the input's. */
    Relation apply(Relation rows) {
      String name = digest.column().name();
      return query(
          "select %s as %s%s from %s as k",
          digest.sql(),
          quote(name),
          Relations.minus(key, List.of(name)).stream()
              .map(column -> ", " + quote(column))
              .collect(joining()),
          rows);
    }
  }

  /** An input's rows as they are. */
  public static RowTransform identity(ModelInput from) {
    return new RowTransform(
        from,
        List.of(),
        List.of(),
        null,
        null,
        /* filtersByClock= */ false,
        from.fields(),
        Set.of(),
        null,
        Map.of(),
        null,
        SqlLogic.CURRENT);
  }

  /**
   * This transform with a digest of some columns, as part of a new key.
   *
   * @param grain the columns that the new key is made from
   */
  public RowTransform keyedBy(DerivedColumn digest, List<String> key, List<String> grain) {
    String name = digest.column().name();
    List<Field> all =
        Stream.concat(
                fields.stream().filter(field -> !field.name().equals(name)),
                Stream.of(
                    new Field(
                        name,
                        digest.column().type(),
                        "",
                        Fingerprint.of(
                            Field.pick(fields, grain).stream().map(Field::logic).toList()))))
            .toList();
    Set<String> dependent =
        Collections.disjoint(grain, lookedUp)
            ? lookedUp
            : Set.copyOf(Relations.plus(lookedUp, name));
    return new RowTransform(
        from,
        lookups,
        Stream.concat(derived.stream(), Stream.of(digest)).toList(),
        where,
        whereAsWritten,
        filtersByClock,
        all,
        dependent,
        time,
        checks,
        keepsKey(grain) ? new Rekeying(digest, key) : null,
        sqlLogic);
  }

  /**
   * This transform with other SQL for each of the user's expressions.
   *
   * @param rewrite is given an expression, and the {@link #textOrigins} of the names in it
   */
  public RowTransform rewriting(
      BiFunction<String, Function<String, Stream<TableColumn>>, String> rewrite) {
    Map<String, String> rewrittenChecks = new LinkedHashMap<>(checks);
    rewrittenChecks.replaceAll((name, sql) -> rewrite.apply(sql, this::textOrigins));
    return withSql(
        IntStream.range(0, derived.size())
            .mapToObj(
                i ->
                    new DerivedColumn(
                        derived.get(i).column(),
                        rewrite.apply(derived.get(i).sql(), name -> textOrigins(name, i))))
            .toList(),
        where == null ? null : rewrite.apply(where, this::textOrigins),
        rewrittenChecks);
  }

  /** This transform with other SQL to run, and the logic that it had. */
  public RowTransform withSql(
      List<DerivedColumn> otherDerived,
      @Nullable String otherWhere,
      Map<String, String> otherChecks) {
    return new RowTransform(
        from,
        lookups,
        otherDerived,
        otherWhere,
        whereAsWritten,
        filtersByClock,
        fields,
        lookedUp,
        time,
        otherChecks,
        rekeying,
        sqlLogic);
  }

  /** A computed column, which replaces any earlier one of its name. */
  public record DerivedColumn(Column column, String sql) {}

  public static String missColumn(int lookup) {
    return "__miss_" + lookup;
  }

  public List<String> inputs() {
    return Stream.concat(Stream.of(from.name()), lookups.stream().map(join -> join.input().name()))
        .distinct()
        .toList();
  }

  /** The input's name, then a fingerprint of what else decides which rows there are. */
  public String logic(Object... more) {
    return from.name()
        + ":"
        + Fingerprint.of(
            sqlLogic.ofInput(from),
            whereAsWritten == null ? "" : sqlLogic.ofExpression(whereAsWritten, fields),
            List.of(more));
  }

  /** The input's name in a layout's logic; empty if that is not a transform's. */
  public static String inputIn(String logic) {
    return logic.substring(0, Math.max(0, logic.indexOf(':')));
  }

  public Relation apply(Session session, Relation rows) {
    return filter(derive(session.dialect(), lookUp(session, rows), List.of()));
  }

  /** A source's delta as that of a model which reads it directly. */
  public LoadDelta apply(Session session, LoadDelta ofSource) {
    Relation rows = apply(session, ofSource.rows().rows());
    List<String> key = keptKey();
    LoadDelta delta =
        new LoadDelta(
            new CountedRows(rows, ofSource.rows().count()),
            withKey(ofSource.sent()),
            ofSource.scope().rekeyed(this::withKey, key),
            ofSource.guard().rekeyed(this::withKey, key),
            ofSource.rows().rows());
    return where == null ? delta : delta.filteredTo(rows, key);
  }

  Relation lookUp(Session session, Relation input) {
    Dialect dialect = session.dialect();
    Relation rows = input;
    // The time itself may come from a lookup.
    Set<Integer> first = time == null ? Set.of() : ColumnLineage.of(List.of(time), this).lookups();
    if (time != null) {
      List<String> known = new ArrayList<>(Field.namesOf(from.fields()));
      for (int i : first) {
        rows = lookups.get(i).joinCurrent(rows, missColumn(i));
        known.addAll(columnsOf(i));
      }
      rows = withValue(dialect, rows, known, ScdColumns.clamped(dialect, quote(time)), AS_OF);
    }
    for (int i = 0; i < lookups.size(); i++) {
      LookupJoin join = lookups.get(i);
      TemporalTable history = join.history();
      if (time != null && history != null) {
        // An incremental load's few rows need the spans of few keys.
        boolean narrows =
            !input.equals(from.table())
                && Field.namesOf(from.fields()).containsAll(join.byColumns());
        Relation stored = narrows ? join.wantedBy(input, history.table()) : history.table();
        rows =
            join.joinAsOf(
                session,
                AS_OF,
                CountedRows.uncounted(rows),
                join.spansIn(CountedRows.uncounted(history.spans(stored))).countedBy(stored),
                missColumn(i));
      } else if (!first.contains(i)) {
        rows = join.joinCurrent(rows, missColumn(i));
      }
    }
    return rows;
  }

  /** The columns that a lookup adds. */
  public List<String> columnsOf(int lookup) {
    return Relations.plus(lookups.get(lookup).take().keySet(), missColumn(lookup));
  }

  /** What this run changed of the rows that a lookup can find. */
  Changes changesOf(LoadContext context, LookupJoin join) {
    return time != null && join.history() != null
        ? join.history().changes(context)
        : context.outputs().changes(join.input().name());
  }

  /** The input's rows, with their lookups, that such changes reach. */
  Relation reachedBy(LoadContext context, LookupJoin join, Changes.Some changes) {
    Relation rows = lookUp(context.session(), from.currentRows());
    TemporalTable history = join.history();
    return time == null || history == null
        ? Relations.where(rows, join.isAmong(changes.both()))
        : join.within(
            context.session(),
            AS_OF,
            rows,
            history.changedSpans(context.session(), changes, join.take().values()));
  }

  /** Adds a value that may need derived columns, and leaves the rows' own columns as they are. */
  public Relation withValue(
      Dialect dialect, Relation rows, List<String> columns, String sql, String name) {
    List<String> copies = IntStream.range(0, columns.size()).mapToObj(i -> "__own_" + i).toList();
    Relation copied =
        query("select %s, %s from %s as c", names(columns), renamed(columns, copies), rows);
    return query(
        "select %s, %s as %s from %s as %s",
        renamed(copies, columns),
        sql,
        name,
        deriveOnly(dialect, copied, Relations.plus(columns, copies), UserSql.of(sql).names()),
        quote(from.name()));
  }

  /** A select list of columns under other names. */
  public static String renamed(List<String> columns, List<String> names) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> quote(columns.get(i)) + " as " + quote(names.get(i)))
        .collect(joining(", "));
  }

  /** Derives no more than the wanted columns need, for rows that have these columns. */
  public Relation deriveOnly(
      Dialect dialect, Relation rows, List<String> columns, Collection<String> wanted) {
    return derive(
        dialect,
        rows,
        columns,
        ColumnLineage.of(wanted, this).derived().stream().map(derived::get).toList());
  }

  /** The input's column that a column is a plain copy of. */
  public Optional<String> sourceColumnOf(String column) {
    return beforeDerive(column).filter(Field.namesOf(from.fields())::contains);
  }

  /** The column of the input or of a lookup that a column is a plain copy of. */
  public Optional<TableColumn> copiedColumn(String column) {
    return beforeDerive(column).map(this::inputColumnOf);
  }

  /** The columns of the input and of lookups that a text column is copied or computed from. */
  public Stream<TableColumn> textOrigins(String column) {
    return textOrigins(column, derived.size());
  }

  private Stream<TableColumn> textOrigins(String column, int derivedSoFar) {
    Set<String> names = new LinkedHashSet<>(Set.of(column));
    for (int i = derivedSoFar - 1; i >= 0; i--) {
      Column made = derived.get(i).column();
      if (names.remove(made.name()) && made.type().equals(ColumnType.TEXT)) {
        names.addAll(UserSql.of(derived.get(i).sql()).names());
      }
    }
    return names.stream().map(this::inputColumnOf);
  }

  /** The columns of the input and of lookups that its filter or a computed column may read. */
  public Stream<TableColumn> computesFrom() {
    return Stream.concat(
        Stream.ofNullable(where)
            .flatMap(sql -> UserSql.of(sql).names().stream())
            .flatMap(this::textOrigins),
        IntStream.range(0, derived.size())
            .filter(i -> UserSql.of(derived.get(i).sql()).asName().isEmpty())
            .boxed()
            .flatMap(
                i ->
                    UserSql.of(derived.get(i).sql()).names().stream()
                        .flatMap(name -> textOrigins(name, i))));
  }

  private TableColumn inputColumnOf(String name) {
    return lookups.stream()
        .filter(join -> join.take().containsKey(name))
        .map(join -> new TableColumn(join.input().name(), requireNonNull(join.take().get(name))))
        .findFirst()
        .orElse(new TableColumn(from.name(), name));
  }

  private Optional<String> beforeDerive(String column) {
    Optional<String> name = Optional.of(column);
    for (int i = derived.size() - 1; i >= 0; i--) {
      if (name.equals(Optional.of(derived.get(i).column().name()))) {
        name = UserSql.of(derived.get(i).sql()).asName();
      }
    }
    return name;
  }

  /** Adds the derived columns, passing these markers through. */
  public Relation derive(Dialect dialect, Relation rows, List<String> markers) {
    List<String> columns = new ArrayList<>(Relations.plus(Field.namesOf(from.fields()), markers));
    IntStream.range(0, lookups.size()).forEach(i -> columns.addAll(columnsOf(i)));
    return derive(dialect, rows, columns, derived);
  }

  private Relation derive(
      Dialect dialect, Relation rows, List<String> columns, List<DerivedColumn> wanted) {
    List<String> known = new ArrayList<>(columns);
    for (DerivedColumn each : wanted) {
      String name = each.column().name();
      String others = known.remove(name) ? names(known) : "*";
      rows =
          query(
              "select %s%s as %s from %s as %s",
              others.isEmpty() ? "" : others + ", ",
              dialect.cast(Sql.parenthesized(each.sql()), each.column().type()),
              quote(name),
              rows,
              quote(from.name()));
      known.add(name);
    }
    return rows;
  }

  Relation filter(Relation rows) {
    return where == null
        ? rows
        : query(
            "select * from %s as %s where %s", rows, quote(from.name()), Sql.parenthesized(where));
  }

  /** Whether it takes the input's rows as they are, without any SQL of the user's. */
  public boolean isIdentity() {
    return lookups.isEmpty() && derived.isEmpty() && where == null && checks.isEmpty();
  }

  /** Whether a column comes from the input as it is. */
  boolean passesThrough(String column) {
    return Field.find(from.fields(), column).isPresent()
        && derived.stream().noneMatch(each -> each.column().name().equals(column));
  }

  /** Whether rows with these key columns are the input's own rows, one for one. */
  public boolean keepsKey(List<String> key) {
    return rekeying == null
        ? from.hasKey(key) && key.stream().allMatch(this::passesThrough)
        : rekeying.key().equals(key);
  }

  /** Rows of the input, or just its keys, with the columns of the key that {@link #keepsKey}. */
  Relation withKey(Relation rows) {
    return rekeying == null ? rows : rekeying.apply(rows);
  }

  List<String> keptKey() {
    return rekeying == null ? from.key() : rekeying.key();
  }

  /**
   * Counts a delta's rows as read, with those that the filter left out, and their lookup misses.
   */
  public void countRead(LoadContext context, String model, LoadDelta delta) {
    StepMetrics metrics = context.table(model).metrics();
    Relation untransformed = delta.untransformed();
    if (untransformed == null || where == null) {
      metrics.addRead(delta.rows().countIn(context.session()));
    } else {
      // Rows that are not counted yet are just those that pass, so one pass counts both.
      long passing = countFiltered(context, model, untransformed);
      metrics.addRead(delta.rows().countOr(() -> passing));
    }
    noteLookupMisses(context, model, delta.rows().rows());
  }

  /** Counts the input's rows that fail the filter as read and filtered; gives how many pass it. */
  public long countFiltered(LoadContext context, String model, Relation inputRows) {
    Dialect dialect = context.dialect();
    Relation verdicts =
        query(
            "select %s as passes from %s as %s",
            Sql.parenthesized(requireNonNull(where)),
            derive(dialect, lookUp(context.session(), inputRows), List.of()),
            quote(from.name()));
    List<Long> counts = context.session().counts(verdicts, List.of("passes", "passes is not true"));
    context.table(model).metrics().addRead(counts.get(1));
    context.table(model).metrics().add(StepMetrics.RowOutcome.FILTERED, counts.get(1));
    return counts.get(0);
  }

  /** Counts lookup misses among transformed rows. */
  public void noteLookupMisses(LoadContext context, String model, Relation rows) {
    if (!lookups.isEmpty()) {
      List<Long> misses =
          context
              .session()
              .counts(
                  rows,
                  IntStream.range(0, lookups.size()).mapToObj(RowTransform::missColumn).toList());
      for (int i = 0; i < lookups.size(); i++) {
        context
            .table(model)
            .metrics()
            .note(misses.get(i), "row without a match in " + lookups.get(i).input().name());
      }
    }
  }
}
