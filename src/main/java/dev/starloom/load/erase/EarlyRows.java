package dev.starloom.load.erase;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.and;
import static dev.starloom.engine.sql.Sql.anyNull;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.or;
import static dev.starloom.load.Relations.OUTER;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.lineage.PersonKey;
import dev.starloom.load.lineage.PersonalKeys;
import dev.starloom.load.lineage.PersonalTie;
import dev.starloom.load.scd.ObservationLog;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Layout;
import dev.starloom.project.spec.Dimension.Tracking;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A target's rows from before it stored the owner's key beside a value. They lack the key, or an
 * edit has given them that of a later owner. Also those from before an edit took a column's values
 * from elsewhere. Make it before anything is blanked.
 */
final class EarlyRows {
  private final LoadContext context;
  private final PersonRows hers;
  private final ColumnBackfills backfills;
  private final Map<Table, List<Blanking>> blankings = new HashMap<>();
  private final Map<String, Long> ownerless = new LinkedHashMap<>();
  private final Map<Map.Entry<Table, String>, List<Blanking>> counted = new HashMap<>();
  private final Set<String> formerColumns = new LinkedHashSet<>();
  private boolean wasKeyedLater;

  EarlyRows(
      LoadContext context,
      Target target,
      PersonRows hers,
      ColumnBackfills backfills,
      List<PersonalTie> ties) {
    this.context = context;
    this.hers = hers;
    this.backfills = backfills;
    if (!PersonalKeys.keepsPast(target)) {
      return;
    }
    for (Layout.Part part : target.layout().parts()) {
      for (Blanking byKey : hers.in(part)) {
        boolean isByOwnKey = target.layout().key().containsAll(byKey.on());
        for (String column : byKey.columns()) {
          // A table's own key has been in every row.
          if (isByOwnKey && !backfills.retied().contains(column)) {
            continue;
          }
          if (!(target instanceof ScdTable table)) {
            findFacts(part.table(), byKey.on(), column);
          } else if (part.table().equals(table.observationTable())) {
            findObservations(table, byKey, column);
          }
        }
      }
    }
    ties.stream()
        .filter(tie -> hers.erasable().mayBeLeftBy(tie, hers.graph()))
        .forEach(this::findFormer);
  }

  /** Whether an edit has taken any column's values from elsewhere. */
  boolean hasFormer() {
    return !formerColumns.isEmpty();
  }

  /** Whether it blanks what a column had before such an edit. */
  boolean isFormer(Layout.Part part, Blanking blanking) {
    return formerColumns.containsAll(blanking.columns()) && in(part).contains(blanking);
  }

  /** The columns that are made from the erased ones, or once were. */
  List<String> columns() {
    return Relations.plus(hers.columns(), formerColumns);
  }

  /** Those that are the erased people's, and those that may be. */
  List<Blanking> in(Layout.Part part) {
    return blankings.getOrDefault(part.table(), List.of());
  }

  /** By column, how many have a value that may be anybody's. */
  Map<String, Long> ownerless() {
    return ownerless;
  }

  /** Whether an older copy of the table may have such rows. */
  boolean wasKeyedLater() {
    return wasKeyedLater;
  }

  /**
   * A load writes a fact's whole row, so only those that its input had lost are without the key.
   */
  private void findFacts(Table facts, List<String> owner, String column) {
    if (backfills.latestOf(owner).isEmpty() && backfills.knownSince() == null) {
      return;
    }
    wasKeyedLater = true;
    Blanking keyless =
        everyRow(
            column,
            alias ->
                or(
                    owner.stream()
                        .map(part -> "not " + hers.hasValue(alias, List.of(part)))
                        .toList()));
    Blanking unknown =
        hers.givenForNobody(column)
            .map(values -> keyless.sparing(column, values, List.of()))
            .orElse(keyless);
    addOwnerless(facts, unknown);
  }

  private void findFormer(PersonalTie tie) {
    String column = tie.value().column();
    formerColumns.add(column);
    wasKeyedLater = true;
    FormerValues former = new FormerValues(hers, column, requireNonNull(tie.end()));
    PersonKey key = tie.keyFor(hers.erasable().source().source(), hers.graph()).orElse(null);
    for (Layout.Part part : hers.target().layout().parts()) {
      UnaryOperator<String> isOld = former.in(part).orElse(null);
      if (isOld == null) {
        continue;
      }
      if (key == null) {
        addOwnerless(part.table(), everyRow(column, isOld));
        continue;
      }
      Relation theirs = Relations.distinct(key.valuesFor(hers.erased()), key.columns());
      add(part.table(), new Blanking(List.of(column), key.columns(), theirs, isOld));
      if (hers.target() instanceof ScdTable) {
        addOwnerless(
            part.table(),
            everyRow(
                column,
                alias ->
                    "%s and (%s) and %s"
                        .formatted(
                            ObservationLog.isAdopted(alias),
                            anyNull(alias, key.columns()),
                            isOld.apply(alias))));
      }
    }
  }

  private static Blanking everyRow(String column, UnaryOperator<String> condition) {
    return new Blanking(List.of(column), List.of(), query("select 1 as one"), condition);
  }

  /** An early value is that of whoever the same member is known to have had it from. */
  private void findObservations(ScdTable table, Blanking byKey, String column) {
    Table observations = table.observationTable();
    String isEarly = isEarly(table, byKey.on(), column);
    CountedRows early =
        context
            .session()
            .materialize(
                "early",
                Relations.whereOuter(
                    observations, isEarly + " and " + hers.hasValue(OUTER, List.of(column))));
    if (early.isEmpty()) {
      return;
    }
    List<String> value = Relations.plus(table.keyNames(), column);
    List<String> owned = Relations.plus(value, byKey.on());
    List<Relation> sure = new ArrayList<>();
    sure.add(Relations.project(Relations.whereOuter(observations, "not " + isEarly), owned));
    hers.givenNow().ifPresent(rows -> sure.add(Relations.project(rows, owned)));
    Relation known = context.session().materialize("known", Relations.union(sure)).rows();

    List<String> moment = Relations.plus(table.keyNames(), Markers.AT);
    Relation theirs =
        Relations.matching(
            early.rows(), Relations.matching(known, byKey.rows(), byKey.on()), value);
    add(observations, new Blanking(List.of(column), moment, Relations.project(theirs, moment)));
    Relation unknown = Relations.project(Relations.notMatching(early.rows(), known, value), moment);
    addOwnerless(observations, new Blanking(List.of(column), moment, unknown));
  }

  /** SQL that is true of an observation whose key may not be that of its value's owner. */
  private String isEarly(ScdTable table, List<String> owner, String column) {
    List<String> pair = Relations.minus(Relations.plus(owner, column), table.keyNames());
    String lacksKey = "(" + anyNull(OUTER, owner) + ")";
    List<String> cases = new ArrayList<>();
    cases.add(ObservationLog.isAdopted(OUTER) + " and " + lacksKey);
    backfills
        .latestOf(pair)
        .ifPresent(time -> cases.add(isUnconfirmed(table, owner, column, time)));
    // An edit writes a column with history only into current versions.
    boolean hasHistory = table.attributeNames(Tracking::opensVersions).containsAll(pair);
    Optional.ofNullable(backfills.knownSince())
        .ifPresent(
            time ->
                cases.add(
                    hasHistory
                        ? isBefore(time) + " and " + lacksKey
                        : isUnconfirmed(table, owner, column, time)));
    wasKeyedLater |= cases.size() > 1;
    return "(" + or(cases) + ")";
  }

  /** The run at that time compared only each live member's last observation with the input. */
  private static String isUnconfirmed(
      ScdTable table, List<String> owner, String column, LocalDateTime time) {
    if (table.attributeNames(Tracking.TYPE0::equals).contains(column)) {
      return isBefore(time);
    }
    return "%s and (%s or %s.__deleted or %s)"
        .formatted(isBefore(time), anyNull(OUTER, owner), OUTER, isOutdated(table, time));
  }

  /** SQL that is true of an observation that another had followed by that time. */
  static String isOutdated(ScdTable table, LocalDateTime time) {
    return Relations.exists(
        table.observationTable(),
        "%s and o.__at > %s.__at and o.__at <= %s"
            .formatted(equalOn(OUTER, "o", table.keyNames()), OUTER, literal(time)));
  }

  private static String isBefore(LocalDateTime time) {
    return OUTER + ".__at < " + literal(time);
  }

  /** A row counts once, though several ties may have lost its owner. */
  private void addOwnerless(Table table, Blanking blanking) {
    String column = blanking.columns().get(0);
    List<Blanking> earlier =
        counted.computeIfAbsent(Map.entry(table, column), unused -> new ArrayList<>());
    List<String> conditions =
        new ArrayList<>(List.of(blanking.matches(), hers.hasValue(OUTER, List.of(column))));
    earlier.forEach(each -> conditions.add("not " + each.matches()));
    long rows = context.session().count(Relations.whereOuter(table, and(conditions)));
    if (rows > 0) {
      earlier.add(blanking);
      add(table, blanking);
      ownerless.merge(column, rows, Long::sum);
    }
  }

  private void add(Table table, Blanking blanking) {
    blankings.computeIfAbsent(table, unused -> new ArrayList<>()).add(blanking);
  }
}
