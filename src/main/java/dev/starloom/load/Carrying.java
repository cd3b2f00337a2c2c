package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import dev.starloom.engine.Sql;
import dev.starloom.engine.Statement;
import dev.starloom.project.Aggregate;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Fact;
import dev.starloom.project.Failure;
import dev.starloom.project.Period;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives each entity of a periodic fact a row for every period from its first to the latest that any
 * entity has, with its balances carried through those without activity.
 */
public record Carrying(Flow flow, FactTarget target, Snapshot snapshot, Fact.Carry carry) {
  public static final String IS_CARRIED = "is_carried";

  private static final int MOST_PERIODS = 100_000;

  /** All the rows of the entities in scope, and the new periods of the others. */
  Relation fill(Relation groups, Scope scope) {
    Session session = flow.session();
    Dialect dialect = flow.dialect();
    String period = quote(carry.period());
    List<String> columns = Relations.minus(Field.namesOf(target.values()), List.of(IS_CARRIED));
    Relation others =
        Relations.whereOuter(target.table(), "not " + scope.condition(dialect, Relations.OUTER));
    Optional<LocalDate> oldEnd = day("max", target.table());
    Optional<LocalDate> end =
        Stream.of(day("max", groups), day("max", Relations.where(others, "not " + IS_CARRIED)))
            .flatMap(Optional::stream)
            .max(Comparator.naturalOrder());
    Relation seeds = query("select %s, false as __is_stored from %s as g", names(columns), groups);
    if (oldEnd.isPresent() && end.isPresent() && end.get().isAfter(oldEnd.get())) {
      seeds =
          Relations.union(
              List.of(
                  seeds,
                  query(
                      "select %s, true from %s as o where %s = %s",
                      names(columns), others, period, literal(oldEnd.get()))));
    } else if (!end.equals(oldEnd) && scope instanceof Scope.Groups) {
      dropAfter(end);
    }
    Relation kept = session.keep("seeds", seeds).rows();
    Relation periods = periods(day("min", kept), end);
    session
        .first(
            Relations.project(
                Relations.where(
                    kept, "not " + Relations.exists(periods, "o.__period = r." + period)),
                snapshot.grain()))
        .ifPresent(
            row -> {
              throw Failure.ofWork(
                  "BAD_PERIOD",
                  target.name()
                      + " carries balances by the "
                      + carry.every()
                      + ", so "
                      + carry.period()
                      + " must hold one date for each, such as its first day, but it has "
                      + row.describe(snapshot.grain())
                      + ".");
            });
    return session
        .keep("carried", spread(withLatestBalances(kept, columns), periods, columns))
        .rows();
  }

  private Optional<LocalDate> day(String function, Relation rows) {
    return flow.session()
        .first(query("select %s(%s) from %s as d", function, quote(carry.period()), rows))
        .flatMap(row -> row.time(0))
        .map(LocalDateTime::toLocalDate);
  }

  /** The latest period lost its activity, so the rows that were carried into it go. */
  private void dropAfter(Optional<LocalDate> end) {
    long dropped =
        flow.session()
            .write(
                new Statement.Delete(
                    target.table(),
                    end.map(day -> quote(carry.period()) + " > " + literal(day)).orElse("true")));
    new Merged(0, 0, dropped, Changes.EVERYTHING).report(flow, target.name());
  }

  /** The dates from the first period to the last, counted back from the last so that all agree. */
  private Relation periods(Optional<LocalDate> first, Optional<LocalDate> last) {

    List<LocalDate> days = new ArrayList<>();
    if (first.isPresent() && last.isPresent()) {
      boolean areMonthEnds =
          carry.every().compareTo(Period.MONTH) >= 0 && last.get().plusDays(1).getDayOfMonth() == 1;
      for (LocalDate day = last.get(); !day.isBefore(first.get()); ) {
        days.add(day);
        day =
            areMonthEnds
                ? carry.every().plus(last.get().plusDays(1), -days.size()).minusDays(1)
                : carry.every().plus(last.get(), -days.size());
        if (days.size() > MOST_PERIODS) {
          throw Failure.ofWork(
              "TOO_MANY_PERIODS",
              target.name()
                  + " would carry balances from "
                  + first.get()
                  + " to "
                  + last.get()
                  + ", over "
                  + MOST_PERIODS
                  + " periods. Leave stray dates out with where.");
        }
      }
    }
    return flow.session()
        .keep(
            "periods",
            days.isEmpty()
                ? flow.dialect().nothing(List.of(new Column("__period", ColumnType.DATE)))
                : query(
                    "select * from (values %s) as p(__period)",
                    days.stream().map(day -> "(" + literal(day) + ")").collect(joining(", "))))
        .rows();
  }

  private boolean isBalance(String column) {
    return kindOf(column).filter(Aggregate.Kind.LAST::equals).isPresent();
  }

  private Optional<Aggregate.Kind> kindOf(String column) {
    return snapshot.summaries().stream()
        .filter(summary -> summary.field().name().equals(column))
        .map(Snapshot.Summary::kind)
        .findFirst();
  }

  /**
   * An active period that gave no balance takes the one before it; each row learns its successor.
   */
  private Relation withLatestBalances(Relation seeds, List<String> columns) {
    String entity =
        String.join(
            ", ",
            Relations.plus(
                Relations.minus(snapshot.grain(), List.of(carry.period())).stream()
                    .map(Sql::quote)
                    .toList(),
                "__is_stored"));
    String order = " order by " + quote(carry.period()) + ")";
    List<String> counted =
        new ArrayList<>(List.of("*", "lead(" + quote(carry.period()) + ") over w as __next"));
    List<String> filled = new ArrayList<>(List.of("__next", "__is_stored"));
    for (String column : columns) {
      if (isBalance(column)) {
        String run = "__run_" + counted.size();
        counted.add("count(" + quote(column) + ") over w as " + run);
        filled.add(
            "first_value("
                + quote(column)
                + ") over (partition by "
                + entity
                + ", "
                + run
                + order
                + " as "
                + quote(column));
      } else {
        filled.add(quote(column));
      }
    }
    return query(
        "select %s from (select %s from %s as s window w as (partition by %s%s) as c",
        String.join(", ", filled), String.join(", ", counted), seeds, entity, order);
  }

  private Relation spread(Relation seeds, Relation periods, List<String> columns) {
    String own = quote("s", carry.period());
    List<String> selected = new ArrayList<>();
    for (Field field : Field.pick(target.values(), columns)) {
      String name = field.name();
      String value = quote("s", name);
      if (name.equals(carry.period()) || name.equals(snapshot.time())) {
        value =
            "case when p.__period = "
                + own
                + " then "
                + value
                + " else "
                + flow.dialect().cast("p.__period", field.type())
                + " end";
      } else if (kindOf(name).isPresent() && !isBalance(name)) {
        String idle =
            switch (kindOf(name).get()) {
              case SUM, COUNT, COUNT_IF, COUNT_DISTINCT -> "0";
              case MIN, MAX, AVG, FIRST, LAST -> "null";
            };
        value = "case when p.__period = " + own + " then " + value + " else " + idle + " end";
      }
      selected.add(value + " as " + quote(name));
    }
    return query(
        """
        select %s, p.__period <> %s as %s
        from %s as s join %s as p on p.__period >= %s and p.__period < coalesce(s.__next, %s)
        where not (s.__is_stored and p.__period = %s)
        """,
        String.join(", ", selected), own, IS_CARRIED, seeds, periods, own, Versions.END, own);
  }
}
