package dev.starloom.init;

import static dev.starloom.cube.model.Labels.fromIdentifier;
import static java.util.Objects.requireNonNull;

import dev.starloom.init.BalanceDrafter.BalanceRows;
import dev.starloom.init.DimensionDraft.Appeal;
import dev.starloom.init.DimensionDraft.Breakdown;
import dev.starloom.init.DraftSource.Link;
import dev.starloom.init.FactDraft.RoleReference;
import dev.starloom.init.MeasureGuesser.Kind;
import dev.starloom.init.MeasureGuesser.Measure;
import dev.starloom.init.TableRoles.StarRole;
import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableProfile;
import dev.starloom.load.Relations;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Drafts a source's fact, with the dates and references of the events that it belongs to. */
final class FactDrafter {
  private static final double SECONDS_PER_DAY = 86_400;
  private static final int LONGEST_CHAIN = 4;

  private final StarSchemaDraft star;
  private final DraftSource source;
  private final DraftRows rows;
  private final List<RoleReference> references = new ArrayList<>();
  private final Set<DraftSource> visited = new HashSet<>();

  /** The role and the source of each reference that a link has given. */
  private final Set<List<String>> referred = new HashSet<>();

  /** The fact's header, that one's header, and so on. */
  private final Set<DraftSource> headers = new HashSet<>();

  private final Set<String> attributes = new LinkedHashSet<>();
  private final Set<String> dates = new LinkedHashSet<>();

  private List<String> key;
  private List<String> account = List.of();

  FactDrafter(StarSchemaDraft star, DraftSource source) {
    this.key = source.key;
    this.star = star;
    this.source = source;
    this.rows = new DraftRows(source);
  }

  FactDraft draft(String name) {
    source.settings.putIfAbsent("load", "full");
    visited.add(source);
    Optional<Link> header = star.roles().headerOf(source);
    while (header.isPresent() && headers.add(header.get().target())) {
      header = star.roles().headerOf(header.get().target());
    }
    List<RoleReference> split = star.splitOf(source);
    follow(source, rows.ownNames(), 0);
    split.forEach(this::refer);
    dates.addAll(TableRoles.eventTimesOf(source));
    String time =
        dates.stream()
            .findFirst()
            .or(() -> NumericTimes.derive(rows))
            .or(this::onlyStamp)
            .orElse(null);
    if (time != null) {
      references.add(0, new RoleReference(FactDraft.DATE, star.calendar(), List.of(time)));
      dates.stream()
          .skip(1)
          .forEach(
              date -> refer(new RoleReference(dateRoleOf(date), star.calendar(), List.of(date))));
    }
    List<Measure> guessed = MeasureGuesser.draft(rows, time, this::listedPrice);
    Kind ofBalances = time == null ? Kind.AVERAGE : settleBalances(time, guessed);
    List<Measure> measures =
        guessed.stream()
            .map(each -> each.withBalanceAs(ofBalances))
            .sorted(Comparator.comparing(Measure::kind))
            .toList();
    List<String> measured = measures.stream().map(Measure::column).toList();

    Set<String> kept =
        new LinkedHashSet<>(Relations.minus(source.columns.keySet(), source.splitOff));
    kept.addAll(attributes);
    kept.addAll(dates);
    rows.use(Relations.plus(kept, account));
    for (RoleReference reference : references) {
      rows.use(reference.by());
      if (!reference.isToCalendar()) {
        kept.removeAll(reference.by());
      }
      if (kept.remove(reference.role() + "_sk")) {
        source.used.remove(reference.role() + "_sk");
      }
    }
    List<String> onlyForBalances = Relations.minus(account, kept);
    kept.addAll(account);
    kept.removeAll(Relations.plus(key, measured));
    kept.remove(time);

    Map<String, Object> settings = rows.settings();
    settings.putAll(
        YamlWriter.settings(
            "key",
            key,
            "time",
            time == null ? "" : time,
            "references",
            RoleReference.settingsOf(references),
            "measures",
            measured,
            "attributes",
            List.copyOf(kept)));
    List<String> details =
        Relations.plus(
                Relations.minus(source.key, source.linkColumns()).stream()
                    .filter(column -> !ColumnNames.ID.has(column))
                    .toList(),
                Relations.minus(kept, onlyForBalances))
            .stream()
            .filter(this::isWorthGrouping)
            .toList();
    return new FactDraft(
        new DraftEntry(name, List.of(), settings),
        source,
        references,
        measures,
        account,
        details,
        breakdownAmong(details),
        Optional.ofNullable(time).map(this::daysOf));
  }

  /** Prepares what the cube needs to take the balances at the close, and says how it will. */
  private Kind settleBalances(String time, List<Measure> measures) {
    BalanceDrafter balances = new BalanceDrafter(star, rows, time, measures);
    BalanceRows layout = balances.layout().orElse(null);
    if (layout instanceof BalanceRows.Ledger ledger) {
      balances.addMonthEnds(ledger.account(), references);
      return Kind.RUNNING_BALANCE;
    }
    if (layout instanceof BalanceRows.Snapshot snapshot) {
      account = snapshot.account();
      key = account.isEmpty() ? List.of(time) : key;
      return Kind.BALANCE;
    }
    return Kind.AVERAGE;
  }

  /** The price that the row's product had at the time, for rows that have only a quantity. */
  private Optional<String> listedPrice() {
    for (Link link : source.outwardLinks()) {
      Optional<String> price =
          MeasureGuesser.sellingPriceAmong(MeasureGuesser.measuresOf(link.target()));
      if (price.isPresent() && isToDimension(link)) {
        return Optional.of(
            rows.lookUpVersion(
                star.referTo(link.target()), link.target(), link.columns(), price.get()));
      }
    }
    return Optional.empty();
  }

  /** Rows without a key cannot be changed, so they happened when they were written. */
  private Optional<String> onlyStamp() {
    return source.key.isEmpty()
        ? source.columnsOf(ColumnType::isTime).stream()
            .filter(ColumnNames.CHANGE_TIME::has)
            .findFirst()
        : Optional.empty();
  }

  private static String dateRoleOf(String column) {
    String stem = column.replaceFirst("^date_|_?(at|on|dt|ts|timestamp|datetime|date|time)$", "");
    return YamlWriter.shortened(stem.matches("\\p{L}.*") ? stem : "other", 40) + "_date";
  }

  /**
   * Adds a table's references: first to its dimensions, then those of the tables that it leads to.
   *
   * @param names that table's columns' names here
   */
  private void follow(DraftSource table, Map<String, String> names, int depth) {
    List<Link> links =
        table.links.stream()
            .filter(
                link -> !link.target().equals(table) && names.keySet().containsAll(link.columns()))
            .toList();
    for (Link link : links) {
      if (isToDimension(link) && (depth == 0 || !isReferred(table, link))) {
        referred.add(List.of(table.roleOf(link), link.target().name));
        refer(
            new RoleReference(
                table.roleOf(link), star.referTo(link.target()), namesOf(link.columns(), names)));
      }
    }
    for (Link link :
        links.stream()
            .sorted(Comparator.comparing(each -> !headers.contains(each.target())))
            .toList()) {
      if (!isToDimension(link) && depth < LONGEST_CHAIN && visited.add(link.target())) {
        takeFrom(link.target(), table.roleOf(link), namesOf(link.columns(), names), depth);
      }
    }
  }

  private boolean isToDimension(Link link) {
    StarRole role = star.roles().of(link.target());
    return role != StarRole.FACT
        && role != StarRole.SIDE_TABLE
        && !star.roles().isJunction(link.target());
  }

  /** A fact's own customer stands, whichever one its header has. */
  private boolean isReferred(DraftSource table, Link link) {
    return referred.contains(List.of(table.roleOf(link), link.target().name));
  }

  /** A header gives all but its measures, and any other event only the references that are new. */
  private void takeFrom(DraftSource table, String role, List<String> by, int depth) {
    boolean isHeader = headers.contains(table);
    List<RoleReference> split = isHeader ? star.splitOf(table) : List.of();
    List<String> times = isHeader ? TableRoles.eventTimesOf(table) : List.of();
    List<String> described = List.of();
    if (isHeader) {
      described =
          Relations.minus(
                  table.ownColumns(), Relations.plus(table.splitOff, table.personalColumns()))
              .stream()
              .filter(column -> table.profile().of(column).isLabel())
              .toList();
    } else if (star.roles().of(table) == StarRole.SIDE_TABLE) {
      described = table.ownColumns();
    }
    Set<String> take = new LinkedHashSet<>(Relations.plus(times, described));
    table.outwardLinks().stream()
        .filter(
            link ->
                isToDimension(link) ? !isReferred(table, link) : !visited.contains(link.target()))
        .forEach(link -> take.addAll(link.columns()));
    split.forEach(reference -> take.addAll(reference.by()));
    take.removeAll(table.key);

    Map<String, String> names = new LinkedHashMap<>(rows.lookUp(role, table, by, take, ""));
    for (int i = 0; i < by.size(); i++) {
      names.put(table.key.get(i), by.get(i));
    }
    follow(table, names, depth + 1);
    // After the header's own header, whose time comes first.
    dates.addAll(namesOf(times, names));
    attributes.addAll(namesOf(described, names));
    if (!Collections.disjoint(take, table.personalColumns())) {
      // They tell whose those values are.
      attributes.addAll(by);
    }
    split.stream()
        .filter(each -> names.keySet().containsAll(each.by()))
        .forEach(
            each ->
                refer(new RoleReference(each.role(), each.dimension(), namesOf(each.by(), names))));
  }

  private static List<String> namesOf(List<String> columns, Map<String, String> names) {
    return columns.stream()
        .filter(names::containsKey)
        .map(column -> requireNonNull(names.get(column)))
        .toList();
  }

  private void refer(RoleReference wanted) {
    String role =
        star.roleFor(
            wanted.role(),
            wanted.dimension(),
            references.stream().map(RoleReference::role).toList());
    references.add(new RoleReference(role, wanted.dimension(), wanted.by()));
  }

  private boolean isWorthGrouping(String column) {
    DraftRows.Origin origin = rows.originOf(column);
    TableProfile.Values values = origin.values();
    return !origin.isPersonal()
        && (values.isLabel() || values.isWhole() || values.type().equals(ColumnType.BOOLEAN))
        && !NumericTimes.isTime(origin.source(), origin.column());
  }

  private Optional<Breakdown> breakdownAmong(List<String> details) {
    return details.stream()
        .filter(column -> rows.originOf(column).values().isLabel() && !ColumnNames.ID.has(column))
        .map(
            column -> {
              long count = rows.originOf(column).values().distinct();
              return new Breakdown(
                  fromIdentifier(column),
                  fromIdentifier(column),
                  count,
                  count <= HierarchyGuesser.FEW ? Appeal.FEW_VALUES : Appeal.MANY_MEMBERS);
            })
        .filter(breakdown -> breakdown.members() > 1 && !breakdown.label().endsWith("Time"))
        .min(Comparator.comparing(Breakdown::appeal));
  }

  /** Of a derived time, nothing is known, and a year is assumed. */
  private double daysOf(String time) {
    if (!rows.copiedColumns().contains(time)) {
      return 365;
    }
    TableProfile.Values values = rows.originOf(time).values();
    return (values.most() - values.least()) / SECONDS_PER_DAY;
  }
}
