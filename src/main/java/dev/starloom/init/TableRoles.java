package dev.starloom.init;

import dev.starloom.init.DraftSource.Link;
import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableNames;
import dev.starloom.init.profile.TableProfile;
import dev.starloom.type.ColumnType;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides what each source is in a star, from its columns and from what refers to what. */
final class TableRoles {
  private static final int CONVINCING = 100;

  enum StarRole {
    FACT,
    /** Links two dimensions, many to many. */
    BRIDGE,
    DIMENSION,
    /** Has more columns for some of another source's rows. */
    SIDE_TABLE
  }

  private final List<DraftSource> sources;
  private final Map<DraftSource, StarRole> roles = new HashMap<>();

  TableRoles(List<DraftSource> sources) {
    this.sources = sources;
    sources.stream().filter(this::isEvent).forEach(source -> roles.put(source, StarRole.FACT));
    sources.forEach(this::markIfSideTable);
    // A line may have lines of its own.
    for (int depth = 0; depth < sources.size(); depth++) {
      List<DraftSource> lines = undecided().filter(this::isLine).toList();
      if (lines.isEmpty()) {
        break;
      }
      lines.forEach(line -> roles.put(line, StarRole.FACT));
    }
    undecided()
        .filter(this::isLinkTable)
        .toList()
        .forEach(link -> roles.put(link, StarRole.BRIDGE));
    undecided()
        .filter(source -> source.key.isEmpty() || (isMeasuredLeaf(source) && !isEntity(source)))
        .toList()
        .forEach(source -> roles.put(source, StarRole.FACT));
    if (!roles.containsValue(StarRole.FACT)) {
      // With no events at all, the things themselves are what can be counted and added up.
      undecided()
          .filter(this::isMeasuredLeaf)
          .max(Comparator.comparingLong(source -> source.read().rowCount()))
          .ifPresent(source -> roles.put(source, StarRole.FACT));
    }
  }

  StarRole of(DraftSource source) {
    return roles.getOrDefault(source, StarRole.DIMENSION);
  }

  List<DraftSource> all(StarRole role) {
    return sources.stream().filter(source -> of(source) == role).toList();
  }

  private Stream<DraftSource> undecided() {
    return sources.stream().filter(source -> !roles.containsKey(source));
  }

  List<DraftSource> referrersOf(DraftSource target) {
    return sources.stream()
        .filter(
            source -> source.outwardLinks().stream().anyMatch(link -> link.target().equals(target)))
        .toList();
  }

  /** The columns that may say when a row happened, the likeliest first. */
  static List<String> eventTimesOf(DraftSource source) {
    String subject = ColumnNames.joined(source.subject());
    return source.columnsOf(ColumnType::isTime).stream()
        .filter(column -> !ColumnNames.CHANGE_TIME.has(column) && !ColumnNames.BIRTH.has(column))
        .filter(column -> source.profile().of(column).filled() > 0)
        .sorted(
            Comparator.comparing(
                    (String column) ->
                        source.profile().of(column).filled() * 2 < source.profile().rowCount())
                .thenComparing(
                    column ->
                        !ColumnNames.joined(column)
                            .matches(
                                Pattern.quote(subject)
                                    + "(ed)?(date|time|datetime|timestamp|at|on)"))
                .thenComparing(ColumnNames.LATER_TIME::has)
                .thenComparing(ColumnNames.CREATION_TIME::has))
        .toList();
  }

  /** Whether its rows are things that last, and have names or usually would. */
  private static boolean isEntity(DraftSource source) {
    String subject = source.subject();
    return !source.key.isEmpty()
        && !TableNames.EVENT.has(subject)
        && (TableNames.isEntity(subject) || !CaptionGuesser.nameOf(source).isEmpty());
  }

  private boolean isEvent(DraftSource source) {
    List<String> times = eventTimesOf(source);
    if (times.isEmpty()) {
      return false;
    }
    List<String> measures = MeasureGuesser.measuresOf(source);
    List<DraftSource> referrers = referrersOf(source);
    boolean hasTakings =
        measures.stream()
            .anyMatch(
                column -> ColumnNames.REVENUE.has(column) || ColumnNames.QUANTITY.has(column));
    if (isEntity(source)) {
      return hasTakings && referrers.isEmpty() && !TableNames.isEntity(source.subject());
    }
    if (source.key.isEmpty() || TableNames.EVENT.has(source.subject())) {
      return true;
    }
    // A table of days is a calendar, and many programs note when any row was created.
    if (times.containsAll(source.key) && !referrers.isEmpty()) {
      return false;
    }
    if (times.stream().allMatch(ColumnNames.CREATION_TIME::has)) {
      return measures.stream().anyMatch(MeasureGuesser::isAmount);
    }
    int links = source.outwardLinks().size();
    boolean hasOnlyLines =
        !referrers.isEmpty()
            && referrers.stream()
                .allMatch(
                    line ->
                        eventTimesOf(line).isEmpty()
                            && !isEntity(line)
                            && !MeasureGuesser.measuresOf(line).isEmpty());
    return !measures.isEmpty() || links > 1 || (links == 1 && referrers.isEmpty()) || hasOnlyLines;
  }

  private boolean isLine(DraftSource source) {
    // order_product is a line, but a customer with a last_order_id is none.
    boolean isThing =
        isEntity(source)
            && (TableNames.isParty(source.subject()) || !referrersOf(source).isEmpty());
    return headerOf(source).isPresent() && !isThing;
  }

  /** The link to the fact whose date the source's rows have, if they have none of their own. */
  Optional<Link> headerOf(DraftSource source) {
    return eventTimesOf(source).isEmpty() || TableNames.LINE.has(source.subject())
        ? source.outwardLinks().stream()
            .filter(link -> of(link.target()) == StarRole.FACT)
            .min(Comparator.comparing(link -> !source.key.containsAll(link.columns())))
        : Optional.empty();
  }

  private void markIfSideTable(DraftSource side) {
    if (roles.containsKey(side) || side.key.size() != 1 || !eventTimesOf(side).isEmpty()) {
      return;
    }
    List<DraftSource> referrers = referrersOf(side);
    Optional<Link> toMain =
        side.outwardLinks().stream().filter(link -> link.columns().equals(side.key)).findFirst();
    boolean hasMeasures = !MeasureGuesser.measuresOf(side).isEmpty();
    if (toMain.isPresent() && referrers.isEmpty()) {
      DraftSource main = toMain.get().target();
      if (!hasMeasures || of(main) != StarRole.FACT) {
        side.links.remove(toMain.get());
        main.links.add(new Link(side, List.copyOf(main.key)));
        roles.put(side, StarRole.SIDE_TABLE);
      }
    } else if (referrers.size() == 1 && !hasMeasures && side.keyNameScore(side.key.get(0)) == 0) {
      TableProfile main = referrers.get(0).profile();
      String key = side.key.get(0);
      if (main.columns().contains(key) && side.read().rowCount() * 2 < main.of(key).distinct()) {
        roles.put(side, StarRole.SIDE_TABLE);
      }
    }
  }

  private boolean isLinkTable(DraftSource source) {
    List<Link> links = source.outwardLinks();
    if (links.size() != 2
        || links.stream()
            .anyMatch(
                link ->
                    of(link.target()) == StarRole.FACT || of(link.target()) == StarRole.SIDE_TABLE)
        || !eventTimesOf(source).stream().allMatch(ColumnNames.CREATION_TIME::has)
        || !MeasureGuesser.measuresOf(source).stream().allMatch(ColumnNames.WEIGHT::has)) {
      return false;
    }
    List<String> pair = links.stream().flatMap(link -> link.columns().stream()).toList();
    if (Set.copyOf(source.key).equals(Set.copyOf(pair))) {
      return true;
    }
    TableProfile profile = source.profile();
    return describingColumnsOf(source).size() <= 1
        && !isEntity(source)
        && profile.combinations(pair) == profile.rowCount()
        && (referrersOf(source).isEmpty() || profile.rowCount() >= CONVINCING);
  }

  private boolean isMeasuredLeaf(DraftSource source) {
    return referrersOf(source).isEmpty() && !MeasureGuesser.measuresOf(source).isEmpty();
  }

  /** Whether it only pairs other dimensions, as a list of each shop's copies of each book does. */
  boolean isJunction(DraftSource source) {
    return of(source) == StarRole.BRIDGE
        || (source.outwardLinks().size() > 1
            && !isEntity(source)
            && describingColumnsOf(source).isEmpty());
  }

  private static List<String> describingColumnsOf(DraftSource source) {
    return source.ownColumns().stream()
        .filter(
            column ->
                !ColumnNames.CHANGE_TIME.has(column) && !ColumnNames.CREATION_TIME.has(column))
        .toList();
  }
}
