package dev.starloom.plan.catalog;

import dev.starloom.load.Backfill;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.lineage.PersonalTie;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.source.state.SourceState;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** Keeps a table's {@link PersonalTie}s in its state, each for as long as its column is stored. */
public final class TieRecord {
  private static final String ENTRY = "personal_ties";

  private TieRecord() {}

  /** {@code renames} gives the present name of a stored column, in any table. */
  public static List<PersonalTie> of(SourceState state, UnaryOperator<TableColumn> renames) {
    return SourceState.split(state.entries().getOrDefault(ENTRY, "")).stream()
        .map(text -> parse(SourceState.split(text), renames))
        .toList();
  }

  public static boolean hasEnded(SourceState state) {
    return of(state, UnaryOperator.identity()).stream().anyMatch(tie -> tie.end() != null);
  }

  public static SourceState renamed(SourceState state, UnaryOperator<TableColumn> renames) {
    return state.entries().containsKey(ENTRY) ? with(state, of(state, renames)) : state;
  }

  /**
   * The state once a run at this time has loaded the table.
   *
   * @param state with that run's renames and backfills
   * @param present the table's ties in the project
   */
  public static SourceState after(
      SourceState state,
      Target target,
      List<PersonalTie> present,
      Backfill backfill,
      LocalDateTime time) {
    List<PersonalTie> known = new ArrayList<>(present);
    if (!backfill.isNew()) {
      known.addAll(of(state, UnaryOperator.identity()));
    }
    List<String> columns = BackfillRecord.columnsOf(target.layout());
    List<PersonalTie> ties = new ArrayList<>();
    for (int i = 0; i < known.size(); i++) {
      PersonalTie tie = known.get(i);
      String column = tie.value().column();
      if (!columns.contains(column)) {
        continue;
      }
      // Members made before a reference's edit keep their values, even if it is still personal.
      boolean leavesMembers =
          i >= present.size()
              && target.references().stream().anyMatch(each -> each.column().equals(column))
              && (tie.end() != null
                  || backfill.restated().contains(column)
                  || present.stream()
                      .noneMatch(each -> tie.isLike(each) && each.origin().equals(tie.origin())));
      List<String> owner = Relations.minus(tie.keyNames(), target.layout().key());
      // A load writes a fact's whole row, so only an edit of the key parts the two.
      List<String> pair =
          target instanceof ScdTable && !owner.isEmpty() ? Relations.plus(owner, column) : owner;
      if (!leavesMembers
          && (tie.end() == null || tie.isTold())
          && present.stream().anyMatch(tie::isLike)) {
        ties.add(tie.with(tie.isTold() && BackfillRecord.hasNoneOf(state, pair), null));
      } else {
        boolean keepsKey =
            columns.containsAll(owner)
                && backfill.rewrittenAmong(owner).isEmpty()
                && Collections.disjoint(backfill.converted(), owner)
                && Collections.disjoint(backfill.retracked(), pair);
        boolean isRecomputed = backfill.restated().contains(column) && !backfill.allowsMixedLogic();
        ties.add(
            tie.with(
                tie.isTold() && keepsKey,
                tie.end() == null ? new PersonalTie.End(time, isRecomputed) : tie.end()));
      }
    }
    return with(state, ties);
  }

  private static SourceState with(SourceState state, List<PersonalTie> ties) {
    List<String> texts = ties.stream().map(TieRecord::textOf).distinct().sorted().toList();
    Map<String, String> entries = new TreeMap<>(state.entries());
    entries.compute(ENTRY, (name, before) -> texts.isEmpty() ? null : SourceState.join(texts));
    return new SourceState(entries);
  }

  private static String textOf(PersonalTie tie) {
    PersonalTie.End end = tie.end();
    return SourceState.join(
        List.of(
            SourceState.join(List.of(tie.value(), tie.origin())),
            SourceState.join(tie.sourceKey()),
            SourceState.join(tie.key()),
            SourceState.join(tie.via()),
            tie.isTold(),
            end == null ? "" : end.time(),
            end != null && end.isRecomputed()));
  }

  private static PersonalTie parse(List<String> parts, UnaryOperator<TableColumn> renames) {
    IntFunction<List<TableColumn>> columns =
        part ->
            SourceState.split(parts.get(part)).stream()
                .map(name -> name.split("\\.", 2))
                .map(names -> renames.apply(new TableColumn(names[0], names[1])))
                .toList();
    return new PersonalTie(
        columns.apply(0).get(0),
        columns.apply(0).get(1),
        columns.apply(1),
        columns.apply(2),
        columns.apply(3),
        Boolean.parseBoolean(parts.get(4)),
        parts.get(5).isEmpty()
            ? null
            : new PersonalTie.End(
                LocalDateTime.parse(parts.get(5)), Boolean.parseBoolean(parts.get(6))));
  }
}
