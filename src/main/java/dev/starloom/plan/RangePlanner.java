package dev.starloom.plan;

import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.ReloadedRange;
import dev.starloom.load.Target;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.transform.ColumnLineage;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.plan.migrate.PastReads;
import dev.starloom.project.spec.Fact;
import dev.starloom.project.spec.Source;
import dev.starloom.source.state.SourceGap;
import dev.starloom.sql.UserSql;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import dev.starloom.type.DateRange;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Plans the backfill of a date range: which sources to read again, and by which of their columns.
 */
record RangePlanner(
    List<Plan.Step> steps, List<Target> targets, PastReads pastReads, DateRange days) {
  private static final String OTHERWISE = " To read it all again, use --full-source.";

  /** The reads, with those of the selected tables' sources turned into reads of the range. */
  List<Plan.SourceRead> narrow(List<Plan.SourceRead> reads, Set<String> selected) {
    Map<String, String> columns = new HashMap<>();
    for (String name : new TreeSet<>(selected)) {
      for (TableColumn date : datesOf(target(name))) {
        String other = columns.put(date.table(), date.column());
        if (other != null && !other.equals(date.column())) {
          throw refusal(
              "%s would be read by both %s and %s. Select one fact at a time."
                  .formatted(date.table(), other, date.column()));
        }
      }
    }
    return reads.stream()
        .map(
            read ->
                Optional.ofNullable(columns.get(read.source().name()))
                    .map(column -> narrow(read, column))
                    .orElse(read))
        .toList();
  }

  private Target target(String name) {
    return targets.stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
  }

  /** The sources' columns that date a target's rows: behind a fact's time, or else a cursor. */
  private List<TableColumn> datesOf(Target target) {
    if (target instanceof FactTarget fact) {
      if (fact.fact().style() == Fact.Style.APPEND) {
        throw refusal(fact.name() + " has style: append, so its stored rows never change.");
      }
      List<TableColumn> dates = timesOf(fact);
      if (dates.isEmpty()) {
        throw refusal(
            fact.name()
                + " needs a time that is a column of its source, or that cast to a date."
                + OTHERWISE);
      }
      return dates;
    }
    if (target instanceof SourceTarget source) {
      List<TableColumn> dates = factTimesIn(source);
      return dates.isEmpty() ? List.of(cursorOf(source)) : dates;
    }
    if (target instanceof ScdTable table
        && target(table.transform().from().name()) instanceof SourceTarget source) {
      return List.of(cursorOf(source));
    }
    throw refusal(target.name() + " has no date to go by. Select a fact with a time, or a source.");
  }

  private List<TableColumn> factTimesIn(SourceTarget source) {
    return targets.stream()
        .flatMap(each -> each instanceof FactTarget fact ? timesOf(fact).stream() : Stream.empty())
        .filter(date -> date.table().equals(source.name()))
        .distinct()
        .toList();
  }

  private static TableColumn cursorOf(SourceTarget source) {
    return Optional.ofNullable(source.source().cursor())
        .flatMap(name -> Column.find(source.columns(), name))
        .filter(cursor -> ColumnType.isTime(cursor.type()))
        .map(cursor -> new TableColumn(source.name(), cursor.name()))
        .orElseThrow(
            () ->
                refusal(
                    source.name()
                        + " has no date to go by: neither a fact's time nor a date as its cursor."
                        + OTHERWISE));
  }

  private List<TableColumn> timesOf(FactTarget fact) {
    return Stream.ofNullable(fact.fact().time())
        .flatMap(time -> originsOf(new TableColumn(fact.name(), time)))
        .toList();
  }

  /** The sources' columns that have the same day as this one. */
  private Stream<TableColumn> originsOf(TableColumn column) {
    Target target = target(column.table());
    if (target instanceof SourceTarget source) {
      return Column.find(source.columns(), column.column())
          .filter(found -> ColumnType.isTime(found.type()))
          .map(found -> column)
          .stream();
    }
    if (target instanceof ViewTarget view) {
      return view.copies().getOrDefault(column.column(), Set.of()).stream()
          .flatMap(this::originsOf);
    }
    return target instanceof FactTarget fact
        ? dayColumnOf(fact.transform(), column.column()).stream()
            .flatMap(name -> originsOf(new TableColumn(fact.transform().from().name(), name)))
        : Stream.empty();
  }

  /** The input's column that a column is a copy of, or the date of. */
  private static Optional<String> dayColumnOf(RowTransform transform, String column) {
    List<RowTransform.DerivedColumn> steps =
        ColumnLineage.of(List.of(column), transform).derived().stream()
            .map(transform.derived()::get)
            .toList();
    return transform
        .sourceColumnOf(column)
        .or(
            () ->
                Field.namesOf(transform.from().fields()).stream()
                    .filter(name -> steps.size() == 1 && isDateOf(steps.get(0).sql(), name))
                    .findFirst());
  }

  private static boolean isDateOf(String sql, String column) {
    return UserSql.of(sql).names().contains(column)
        && Stream.of("cast(%s as date)", "%s::date")
            .map(form -> UserSql.of(form.formatted(column)).canonical())
            .anyMatch(UserSql.of(sql).canonical()::equals);
  }

  private Plan.SourceRead narrow(Plan.SourceRead read, String column) {
    SourceTarget target = read.source();
    Source source = target.source();
    List<Plan.Step> readers =
        steps.stream().filter(step -> step.target().inputs().contains(source.name())).toList();
    boolean isBehind =
        !read.state().backlog().isEmpty()
            || readers.stream().anyMatch(Plan.Step::isBehind)
            || steps.stream()
                .anyMatch(step -> step.name().equals(source.name()) && step.isBehind());
    if (isBehind) {
      throw Failure.of(
          ErrorCode.NEEDS_RUN,
          "A backfill corrects loaded tables, but those of "
              + source.name()
              + " are not in line with the project yet. Make an ordinary run first.");
    }
    if (source.isDated()) {
      throw refusal(
          source.name()
              + " is dated: a row's state depends on its changes outside any range."
              + OTHERWISE);
    }
    if (source.isFeed() && source.key().isEmpty()) {
      throw refusal(
          source.name()
              + " is a feed without a key. Correct its files under changed_file: replace, or use `starloom rebuild`.");
    }
    boolean isCursor = !factTimesIn(target).contains(new TableColumn(source.name(), column));
    return read.within(
        new ReloadedRange(column, isCursor, days, storedOf(target, column, readers)),
        pastReads.gapOf(source).map(SourceGap::why).orElse(null));
  }

  /** The tables that show which of the source's rows were loaded in the range. */
  private static Map<Table, String> storedOf(
      SourceTarget source, String column, List<Plan.Step> readers) {
    if (source.isStaged()) {
      return Map.of(source.stageTable(), column);
    }
    Map<Table, String> stored = new LinkedHashMap<>();
    for (Plan.Step reader : readers) {
      Optional<String> copy = Optional.empty();
      if (reader.target() instanceof FactTarget fact) {
        copy =
            Field.namesOf(fact.values()).stream()
                .filter(name -> dayColumnOf(fact.transform(), name).equals(Optional.of(column)))
                .findFirst();
        copy.ifPresent(name -> stored.put(fact.table(), name));
      }
      boolean hasSameColumn =
          reader.target() instanceof FactTarget fact
              && copy.equals(Optional.of(column))
              && fact.transform().sourceColumnOf(column).equals(copy);
      if (source.source().key().isEmpty() && !hasSameColumn) {
        throw refusal(
            "%s has no key, and %s does not store its %s as it is. Give the source stage: keep, and run."
                .formatted(source.name(), reader.name(), column));
      }
    }
    return stored;
  }

  private static Failure refusal(String why) {
    return Failure.of(ErrorCode.CANNOT_BACKFILL, why);
  }
}
