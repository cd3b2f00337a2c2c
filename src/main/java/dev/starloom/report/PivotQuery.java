package dev.starloom.report;

import static java.util.stream.Collectors.joining;

import dev.starloom.cube.CubeModel;
import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Labels;
import dev.starloom.cube.Level;
import dev.starloom.cube.LevelNames;
import dev.starloom.cube.MeasureEntry;
import dev.starloom.cube.Member;
import dev.starloom.cube.Reading;
import dev.starloom.engine.Row;
import dev.starloom.mdx.Answer;
import dev.starloom.mdx.Browser;
import dev.starloom.mdx.Mdx;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Failure;
import dev.starloom.project.Nearest;
import dev.starloom.project.Pivot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pivot with its names resolved, which writes its MDX. */
public final class PivotQuery {
  private static final int MOST_FIELDS = 12;

  /** A pivot of up to so many times the cells shown is cheaper in one query than in three. */
  private static final double WINDOWS_AT_ONCE = 5;

  private final Reading reading;
  private final Pivot pivot;
  private final CubeModel cube;
  private final Browser browser;
  private final List<MeasureEntry> measures;
  private final PivotAxis rows;
  private final PivotAxis columns;
  private final List<String> filters = new ArrayList<>();

  public PivotQuery(Reading reading, Pivot pivot) {
    this.reading = reading;
    this.pivot = pivot;
    this.cube = cubeNamed(reading.edition().cubes(), pivot.cube());
    this.browser = new Browser(reading, cube);
    check(cube, pivot);
    this.measures =
        pivot.measures().isEmpty()
            ? Stream.concat(
                    Stream.ofNullable(pivot.sort())
                        .flatMap(sort -> Stream.ofNullable(sort.by()))
                        .map(name -> measureNamed(cube, name)),
                    cube.measures().stream().filter(each -> !each.isHidden()))
                .limit(1)
                .toList()
            : pivot.measures().stream().map(name -> measureNamed(cube, name)).distinct().toList();
    // A saved view outlives its members.
    List<Member> expanded =
        pivot.expand().stream().flatMap(name -> browser.find(name).stream()).toList();
    this.rows = axis(cube, pivot.rows(), expanded);
    this.columns = axis(cube, pivot.columns(), expanded);
    pivot
        .filters()
        .forEach(
            (field, names) -> {
              if (!names.isEmpty()) {
                filters.add(set(members(field, names)));
              }
            });
    pivot
        .exclude()
        .forEach(
            (field, names) -> {
              List<Member> left = members(field, names);
              left.stream()
                  .map(Member::level)
                  .distinct()
                  .forEach(
                      level -> filters.add("Except(" + level + ".Members, " + set(left) + ")"));
            });
  }

  /** Checks all that needs no members. */
  static void check(CubeModel cube, Pivot pivot) {
    if (pivot.rows().size() + pivot.columns().size() > MOST_FIELDS) {
      throw Failure.ofProject(
          "TOO_LARGE", "A pivot can have " + MOST_FIELDS + " fields on its rows and columns.");
    }
    Pivot.Sort order = pivot.sort();
    if (order != null
        && order.by() != null
        && !pivot.measures().isEmpty()
        && pivot.measures().stream().noneMatch(order.by()::equalsIgnoreCase)) {
      throw Failure.ofProject(
          "BAD_VALUE",
          "A pivot sorts by a measure that it shows, so add " + order.by() + " to its measures.");
    }
    if (pivot.top() != null && pivot.top() < 1) {
      throw Failure.ofProject("BAD_VALUE", "top is a number of members, at least 1.");
    }
    Stream.concat(
            pivot.measures().stream(),
            Stream.ofNullable(pivot.sort()).flatMap(sort -> Stream.ofNullable(sort.by())))
        .forEach(name -> measureNamed(cube, name));
    Stream.concat(pivot.filters().keySet().stream(), pivot.exclude().keySet().stream())
        .forEach(field -> LevelNames.find(cube, field));
    Set<Hierarchy> used = new HashSet<>();
    for (List<String> fields : List.of(pivot.rows(), pivot.columns())) {
      for (Hierarchy hierarchy : axis(cube, fields, List.of()).hierarchies()) {
        if (!used.add(hierarchy)) {
          throw Failure.ofProject(
              "BAD_VALUE",
              "The levels of "
                  + LevelNames.of(hierarchy)
                  + " must stand together, from the top down, on the rows or on the columns.");
        }
      }
    }
  }

  private static PivotAxis axis(CubeModel cube, List<String> fields, List<Member> expanded) {
    return new PivotAxis(
        fields.stream().map(field -> LevelNames.find(cube, field)).toList(), expanded);
  }

  /** The cube of this name, or else the only one. */
  public static CubeModel cubeNamed(List<CubeModel> cubes, @Nullable String name) {
    if (name == null && cubes.size() != 1) {
      throw Failure.ofProject(
          "BAD_VALUE",
          cubes.isEmpty() ? "There is no cube." : "There are several cubes, so name one.");
    }
    return name == null ? cubes.get(0) : named(cubes, CubeModel::name, "cube", name);
  }

  private static MeasureEntry measureNamed(CubeModel cube, String name) {
    return named(cube.measures(), MeasureEntry::name, "measure", name);
  }

  private static <T> T named(List<T> all, Function<T, String> nameOf, String kind, String name) {
    return Labels.find(all, nameOf, name)
        .orElseThrow(
            () ->
                Failure.ofProject(
                    "UNKNOWN_NAME",
                    "There is no "
                        + kind
                        + " \""
                        + name
                        + "\". "
                        + Nearest.hint(name, all.stream().map(nameOf).toList())));
  }

  private List<Member> members(String field, List<String> names) {
    Level level = LevelNames.find(cube, field);
    return names.stream()
        .flatMap(name -> MemberSearch.named(browser, level, name).stream())
        .toList();
  }

  /** Narrows it to a member, if that is one of this cube's. */
  void keepOnly(Member member) {
    if (cube.hierarchies().contains(member.hierarchy())) {
      filters.add(set(List.of(member)));
    }
  }

  public String mdx() {
    return select(shownColumns(), rows.isEmpty() ? "" : "NON EMPTY " + rows.set());
  }

  private String shownMeasures() {
    return set(measures.stream().map(PivotQuery::nameOf).toList());
  }

  private String shownColumns() {
    return columns.isEmpty()
        ? shownMeasures()
        : "NON EMPTY " + columns.set() + " * " + shownMeasures();
  }

  private String select(String onColumns, String onRows) {
    return "SELECT\n  "
        + onColumns
        + " ON COLUMNS"
        + (onRows.isEmpty() ? "" : ",\n  " + onRows + " ON ROWS")
        + "\nFROM "
        + subcube();
  }

  /** The top members are chosen last, from the facts that the filters leave. */
  private String subcube() {
    List<String> sets = new ArrayList<>(filters);
    Pivot.Sort sort = pivot.sort();
    if (pivot.top() != null && !rows.isEmpty()) {
      boolean isByValue = sort != null && sort.by() != null;
      String value =
          sort != null && isByValue ? tuple(sortMembers(), sortMeasure()) : nameOf(measures.get(0));
      String members = rows.first() + ".Members";
      sets.add(
          (sort != null && isByValue && sort.ascending() ? "BottomCount" : "TopCount")
              + "(NonEmpty("
              + members
              + ", {"
              + value
              + "}), "
              + pivot.top()
              + ", "
              + value
              + ")");
    }
    String from = Labels.bracket(cube.name());
    for (String set : sets) {
      from = "(\n  SELECT " + set + " ON COLUMNS FROM " + from + ")";
    }
    return from;
  }

  /** Those that are still there and on the columns. */
  private List<Member> sortMembers() {
    return Stream.ofNullable(pivot.sort())
        .flatMap(sort -> sort.at().stream())
        .flatMap(name -> browser.find(name).stream())
        .filter(member -> columns.hierarchies().contains(member.hierarchy()))
        .toList();
  }

  private MeasureEntry sortMeasure() {
    String by = pivot.sort() == null ? null : pivot.sort().by();
    return by == null ? measures.get(0) : measureNamed(cube, by);
  }

  /** Of several members of a hierarchy, the last counts. */
  private static String tuple(List<Member> members, MeasureEntry measure) {
    Map<Hierarchy, String> innermost = new LinkedHashMap<>();
    members.forEach(member -> innermost.put(member.hierarchy(), member.uniqueName()));
    return Stream.concat(innermost.values().stream(), Stream.of(nameOf(measure)))
        .collect(joining(", ", "(", ")"));
  }

  private static String nameOf(MeasureEntry measure) {
    return "[Measures]." + Labels.bracket(measure.name());
  }

  static String set(Collection<?> parts) {
    return parts.stream().map(Object::toString).collect(joining(", ", "{", "}"));
  }

  /** Its cells, cut off after about so many rows and columns; the grand totals stay. */
  public Grid grid(int mostRows, int mostColumns) {
    double size = rows.size(reading.members()) * columns.size(reading.members()) * measures.size();
    // A formula can have values where its totals have none, so totals cannot find its headings.
    if (rows.isEmpty()
        || columns.isEmpty()
        || size <= WINDOWS_AT_ONCE * mostRows * mostColumns
        || measures.stream().anyMatch(measure -> measure.stored() == null)) {
      GridBuilder all = sorted(arrange(mdx(), rows));
      return all.build(mdx(), mostRows, mostColumns, all.rowCount(), all.columnCount());
    }
    // The totals alone give the headings and their order. Only the cells that show are then
    // computed.
    String totals =
        set(
            new LinkedHashSet<>(
                List.of(columns.tupleAt(List.of()), columns.tupleAt(sortMembers()))));
    GridBuilder side =
        sorted(arrange(select(totals + " * " + shownMeasures(), "NON EMPTY " + rows.set()), rows));
    GridBuilder top = arrange(select(shownColumns(), ""), new PivotAxis(List.of(), List.of()));
    return arrange(select(set(top.firstColumns(mostColumns)), set(side.firstRows(mostRows))), rows)
        .build(mdx(), Integer.MAX_VALUE, Integer.MAX_VALUE, side.rowCount(), top.columnCount());
  }

  private GridBuilder arrange(String mdx, PivotAxis onRows) {
    return new GridBuilder(RecentAnswers.of(reading, mdx), onRows, columns, pivot.showsTotals());
  }

  private GridBuilder sorted(GridBuilder builder) {
    Pivot.Sort sort = pivot.sort();
    if (sort != null && sort.by() == null) {
      builder.sortByCaption(sort.ascending());
    } else if (sort != null || pivot.top() != null) {
      builder.sortByValue(sortMembers(), sortMeasure().name(), sort != null && sort.ascending());
    }
    return builder;
  }

  public Grid grid() {
    return grid(Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  /** The first fact rows behind a measure's cell at some members, given by their MDX names. */
  public Data factRows(List<String> at, String measure, int most) {
    List<Member> members = new ArrayList<>();
    for (String name : at) {
      members.add(
          browser.find(name).stream()
              .findFirst()
              .orElseThrow(
                  () -> Failure.ofProject("UNKNOWN_NAME", "There is no member " + name + ".")));
    }
    Answer.Rows facts =
        (Answer.Rows)
            Mdx.answer(
                reading,
                "DRILLTHROUGH MAXROWS "
                    + most
                    + " SELECT {"
                    + tuple(members, measureNamed(cube, measure))
                    + "} ON COLUMNS FROM "
                    + subcube());
    // A row's day says what its month and year are.
    Set<String> implied =
        cube.hierarchies().stream()
            .filter(hierarchy -> hierarchy.lowest().keyType().equals(ColumnType.DATE))
            .flatMap(hierarchy -> hierarchy.levels().stream())
            .filter(level -> level.period() != null && level.below().isPresent())
            .map(Level::uniqueName)
            .collect(Collectors.toSet());
    int[] kept =
        IntStream.range(0, facts.names().size())
            .filter(i -> !implied.contains(facts.names().get(i)))
            .toArray();
    return Data.of(
        new Answer.Rows(
            Arrays.stream(kept).mapToObj(facts.names()::get).toList(),
            facts.rows().stream()
                .map(row -> new Row(Arrays.stream(kept).mapToObj(row::get).toList()))
                .toList()));
  }

  /** Any MDX query's answer. */
  public static Data ask(Reading reading, String mdx) {
    return Data.of(Mdx.answer(reading, mdx));
  }
}
