package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Table;
import dev.starloom.project.ColumnType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a view with {@code changed_at} reads its inputs. Its query knows nothing of deletes, so it is
 * also run on the times at which the changes ended, and on those that still hold.
 *
 * @param column the view's column that dates its rows
 * @param dated the inputs that keep their changes
 */
public record DatedQuery(String column, List<Target> dated) {
  private static final String CHANGED_AT = "changed_at";

  /** Which rows the query is given. Each has a table for its result. */
  enum Reading {
    /** Every change, at its own time. These are the view's rows. */
    STARTS,
    /** Every change, at the time of the next. */
    ENDS,
    /** The changes that still hold. */
    PRESENT;

    String role() {
      return this == STARTS ? Layout.Part.MAIN : name().toLowerCase(Locale.ROOT);
    }

    Table tableOf(String view) {
      return this == STARTS ? Table.model(view) : Table.internal(role() + "_" + view);
    }
  }

  public static DatedQuery of(String column, List<Target> inputs) {
    return new DatedQuery(
        column,
        inputs.stream()
            .filter(
                input ->
                    (input instanceof ViewTarget view
                            && view.dated() != null
                            && !view.dated().dated().isEmpty())
                        || TemporalTable.of(input)
                            .filter(past -> past.kind() != TemporalTable.Kind.RUN_EVENTS)
                            .isPresent())
            .toList());
  }

  /** An input as such a view sees it: a time from a file's name is a column too. */
  public static Input seen(Target target) {
    Input input = target.asInput();
    if (!(target instanceof SourceTarget source)
        || source.source().changedAtInName() == null
        || Field.find(input.fields(), CHANGED_AT).isPresent()) {
      return input;
    }
    List<Field> fields =
        Stream.concat(
                input.fields().stream(), Stream.of(Field.plain(CHANGED_AT, ColumnType.TIMESTAMP)))
            .toList();
    return new Input(
        input.name(), fields, input.key(), input.table(), input.filter(), input.logic());
  }

  List<Reading> readings() {
    return dated.isEmpty() ? List.of(Reading.STARTS) : List.of(Reading.values());
  }

  private Optional<Target> datedInput(Input input) {
    return dated.stream().filter(each -> each.name().equals(input.name())).findFirst();
  }

  /**
   * An input's changes, as rows whose values in these columns tell which results they can alter.
   */
  Changes changesOf(Flow flow, Input input, Collection<String> columns) {
    Target target = datedInput(input).orElse(null);
    if (target == null || target instanceof Tracked) {
      return flow.changes(input.name());
    }
    // A change also ends the one before it, which has only the key in common with it.
    if (target instanceof SourceTarget && input.key().containsAll(columns)) {
      return flow.events(input.name());
    }
    return flow.hasChanged(input.name()) ? Changes.EVERYTHING : Changes.NONE;
  }

  Relation rowsOf(Dialect dialect, Input input, Reading reading) {
    Target target = datedInput(input).orElse(null);
    if (target == null) {
      return requireNonNull(input.table());
    }
    if (target instanceof ViewTarget view && view.dated() != null) {
      return reading.tableOf(view.name());
    }
    Relation spans;
    String time = Versions.VALID_FROM;
    if (target instanceof SourceTarget source) {
      time = Objects.requireNonNullElse(source.source().changedAt(), CHANGED_AT);
      spans = spansOf(dialect, source, Field.find(input.fields(), time).orElseThrow().type());
    } else {
      spans =
          query(
              "select *, valid_from as __at, valid_to as __until from %s as v",
              requireNonNull(input.table()));
    }
    List<String> columns = new ArrayList<>();
    for (Field field : input.fields()) {
      columns.add(
          (field.name().equals(time)
                  ? dialect.cast(reading == Reading.ENDS ? "__until" : Markers.AT, field.type())
                      + " as "
                  : "")
              + quote(field.name()));
    }
    return query(
        "select %s from %s as s where %s",
        String.join(", ", columns),
        spans,
        reading == Reading.PRESENT ? "__until = " + Versions.END : "true");
  }

  /**
   * A return at a run's time can fall on the day of another change, and then the later one counts.
   */
  private static Relation spansOf(Dialect dialect, SourceTarget source, ColumnType time) {
    return Relations.where(
        query(
            "select *, coalesce(lead(__at) over (partition by %s order by __at), %s) as __until from %s as e",
            names(source.source().key()), Versions.END, source.timeline()),
        "not __deleted and "
            + dialect.cast(Markers.AT, time)
            + " < "
            + dialect.cast("__until", time));
  }
}
