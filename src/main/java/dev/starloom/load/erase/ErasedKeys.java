package dev.starloom.load.erase;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Session;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.Relations;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Source;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import dev.starloom.type.TypedInput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table {@code starloom.erasures}: each erased key, and how far its erasure has come. */
public final class ErasedKeys {
  public static final Table TABLE = Table.internal("erasures");

  private static final List<Column> COLUMNS =
      List.of(
          new Column("source", ColumnType.TEXT),
          new Column("key_columns", ColumnType.TEXT),
          new Column("erased_key", ColumnType.TEXT),
          new Column("erased_columns", ColumnType.TEXT),
          new Column("run_id", ColumnType.BIGINT),
          new Column("is_purged", ColumnType.BOOLEAN));

  /** Parts the values of a key. */
  private static final char SEPARATOR = 0x1f;

  private final Definition definition;
  private final Map<ErasedKey, Standing> keys = new LinkedHashMap<>();
  private boolean hasFormerNames;

  /**
   * @param columns those whose stored values are gone
   * @param isPurged whether the engine's files have been rewritten since
   */
  private record Standing(List<String> columns, @Nullable Long runId, boolean isPurged) {
    static final Standing NOT_BEGUN = new Standing(List.of(), null, /* isPurged= */ true);
  }

  private ErasedKeys(Definition definition) {
    this.definition = definition;
  }

  public static ErasedKeys read(Session session, Definition definition) {
    ErasedKeys erased = new ErasedKeys(definition);
    if (session.exists(TABLE)) {
      session.stream(
          Relations.project(TABLE, Column.namesOf(COLUMNS)),
          row -> {
            ErasedKey stored = new ErasedKey(row.text(0), split(row.text(1)), split(row.text(2)));
            ErasedKey key = stored.renamedIn(definition);
            erased.hasFormerNames |= !key.equals(stored);
            erased.keys.put(
                key,
                new Standing(
                    split(row.text(3)), row.get(4) == null ? null : row.number(4), row.isTrue(5)));
          });
    }
    return erased;
  }

  /** For those who only blank by them. Without personal columns, that takes no query. */
  public static ErasedKeys readInForce(Session session, Definition definition) {
    return definition.hasPersonalData() ? read(session, definition) : new ErasedKeys(definition);
  }

  public Definition definition() {
    return definition;
  }

  public Set<ErasedKey> all() {
    return Collections.unmodifiableSet(keys.keySet());
  }

  /** Those that a read of the source must blank; it fails if they no longer fit its key. */
  public List<ErasedKey> of(SourceTarget source) {
    List<Column> key = Column.pick(source.columns(), source.source().key());
    List<ErasedKey> own =
        keys.keySet().stream()
            .filter(
                each ->
                    each.source().equals(source.name()) && !source.source().personal().isEmpty())
            .toList();
    for (ErasedKey each : own) {
      if (!each.columns().equals(source.source().key())
          || IntStream.range(0, key.size())
              .anyMatch(i -> TypedInput.parse(each.values().get(i), key.get(i).type()).isEmpty())) {
        throw Failure.of(
            ErrorCode.KEY_MISMATCH,
            "%s has keys erased by %s, which its key no longer fits, so a read would bring those people back. Keep the key; or give the source another name, and erase them again by the new key."
                .formatted(source.name(), each.columns()));
      }
    }
    return own;
  }

  /** Those whose stored values are still there, as after a restore, by their source. */
  public Map<String, List<ErasedKey>> pending() {
    return keys.keySet().stream()
        .filter(
            key -> {
              Source source = definition.sources().get(key.source());
              return source != null
                  && !requireNonNull(keys.get(key)).columns().containsAll(source.personal());
            })
        .collect(Collectors.groupingBy(ErasedKey::source, TreeMap::new, Collectors.toList()));
  }

  /** The erased columns, as {@code source.column}, that are still read but no longer personal. */
  public Set<String> unmarkedColumns() {
    Set<String> unmarked = new TreeSet<>();
    keys.forEach(
        (key, standing) ->
            standing.columns().stream()
                .flatMap(column -> unmarkedNameOf(key, column).stream())
                .forEach(unmarked::add));
    return unmarked;
  }

  /** Their values may come back, and so are erased anew if they are ever personal again. */
  public void forgetUnmarkedColumns() {
    keys.replaceAll(
        (key, old) ->
            new Standing(
                old.columns().stream().filter(each -> unmarkedNameOf(key, each).isEmpty()).toList(),
                old.runId(),
                old.isPurged()));
  }

  private Optional<String> unmarkedNameOf(ErasedKey key, String erased) {
    Source source = definition.sources().get(key.source());
    if (source == null) {
      return Optional.empty();
    }
    String column =
        source.renamed().entrySet().stream()
            .filter(names -> names.getValue().equals(erased))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(erased);
    boolean isRead = source.columns().isEmpty() || source.columns().containsKey(column);
    return isRead && !source.personal().contains(column)
        ? Optional.of(source.name() + "." + column)
        : Optional.empty();
  }

  public boolean needsPurge() {
    return keys.values().stream().anyMatch(standing -> !standing.isPurged());
  }

  /** Takes in the keys that it lacks, as pending. Tells whether it then differs from the table. */
  public boolean addMissing(Collection<ErasedKey> others) {
    int before = keys.size();
    others.forEach(key -> keys.putIfAbsent(key.renamedIn(definition), Standing.NOT_BEGUN));
    return hasFormerNames || keys.size() > before;
  }

  public void markErased(Source source, Collection<ErasedKey> done, long runId) {
    done.forEach(
        key -> keys.put(key, new Standing(source.personal(), runId, /* isPurged= */ false)));
  }

  public void markPurged() {
    keys.replaceAll((key, old) -> new Standing(old.columns(), old.runId(), /* isPurged= */ true));
  }

  /** Stores them in a transaction of their own. */
  public void commit(WarehouseSession session) {
    session.inTransaction(
        () -> {
          store(session);
          return this;
        });
  }

  /** Call it within a transaction. */
  public void store(Session session) {
    if (!session.exists(TABLE)) {
      session.execute(new Statement.CreateSchema(Table.INTERNAL));
      session.execute(new Statement.CreateTable(TABLE, COLUMNS));
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    keys.forEach(
        (key, standing) ->
            rows.add(
                Arrays.asList(
                    key.source(),
                    join(key.columns()),
                    join(key.values()),
                    join(standing.columns()),
                    standing.runId(),
                    standing.isPurged())));
    session.replaceValues(TABLE, Column.namesOf(COLUMNS), rows);
    hasFormerNames = false;
  }

  /** All of a source's erased keys in the table, with the columns and types of its key. */
  static Relation storedRows(Dialect dialect, SourceTarget source) {
    String isOwn =
        Stream.concat(Stream.of(source.name()), Stream.ofNullable(source.source().renamedFrom()))
            .map(Sql::literal)
            .collect(joining(", ", "source in (", ")"));
    // An engine may cast before it filters.
    return typed(
        dialect,
        source,
        query(
            "select case when %s then erased_key end as erased_key from %s where %1$s",
            isOwn, TABLE));
  }

  /** Some keys, in the same form, for any database. */
  public static Relation rowsOf(Dialect dialect, SourceTarget source, List<ErasedKey> keys) {
    return typed(
        dialect,
        source,
        query(
            "select * from %s as v(erased_key)",
            Query.values(keys.stream().map(key -> List.of(join(key.values()))).toList())));
  }

  private static Relation typed(Dialect dialect, SourceTarget source, Relation texts) {
    List<Column> key = Column.pick(source.columns(), source.source().key());
    return query(
        "select %s from %s as e",
        IntStream.range(0, key.size())
            .mapToObj(
                i ->
                    dialect.cast(
                            "split_part(erased_key, chr(%d), %d)".formatted((int) SEPARATOR, i + 1),
                            key.get(i).type())
                        + " as "
                        + quote(key.get(i).name()))
            .collect(joining(", ")),
        texts);
  }

  private static String join(List<String> values) {
    return String.join(String.valueOf(SEPARATOR), values);
  }

  private static List<String> split(String joined) {
    return joined.isEmpty() ? List.of() : List.of(joined.split(String.valueOf(SEPARATOR), -1));
  }
}
