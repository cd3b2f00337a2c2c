package dev.starloom.report;

import static java.util.stream.Collectors.joining;

import dev.starloom.cube.Captions;
import dev.starloom.cube.CubeModel;
import dev.starloom.cube.Labels;
import dev.starloom.cube.Level;
import dev.starloom.cube.LevelNames;
import dev.starloom.cube.Measure;
import dev.starloom.cube.MeasureEntry;
import dev.starloom.cube.Member;
import dev.starloom.cube.Moves;
import dev.starloom.cube.Reading;
import dev.starloom.mdx.CellSet;
import dev.starloom.mdx.Space;
import dev.starloom.project.Cube.TimeUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Short sentences that say what a table's or a chart's numbers are. */
public record Notes(Reading reading, CubeModel cube) {
  static final String MEASURE = "Measure: ";
  private static final int MOST_NAMED = 20;

  /** What the reader's role is limited to in this cube. */
  public List<String> limits() {
    return reading.edition().granted().entrySet().stream()
        .filter(limit -> cube.hierarchies().contains(limit.getKey().hierarchy()))
        .map(limit -> "Limited to " + nameOf(limit.getKey()) + ": " + captionsOf(limit.getValue()))
        .toList();
  }

  /** A pivot's own filters, its Top N, and why a measure is empty. */
  List<String> of(PivotQuery query) {
    List<String> notes = new ArrayList<>();
    for (Choice choice : query.filters().kept()) {
      if (!query.isParameter(choice)) {
        notes.add(nameOf(choice.level()) + ": " + captionsOf(choice));
      }
    }
    query
        .filters()
        .excluded()
        .forEach(choice -> notes.add(nameOf(choice.level()) + ": all but " + captionsOf(choice)));
    if (query.keepsTop()) {
      notes.add(ranking(query));
    }
    List<Level> shown =
        Stream.concat(query.rows().levels().stream(), query.columns().levels().stream()).toList();
    // A fiscal year's heading reads like a calendar year's.
    shown.stream()
        .filter(level -> level.period() == TimeUnit.YEAR && !nameOf(level).equals(level.name()))
        .forEach(level -> notes.add("By " + nameOf(level)));
    notes.addAll(
        unrecorded(
            query.measures(),
            Stream.of(
                    shown.stream(),
                    query.filters().kept().stream()
                        .filter(each -> !each.isAll())
                        .map(Choice::level),
                    query.filters().excluded().stream().map(Choice::level),
                    reading.edition().granted().keySet().stream()
                        .filter(level -> cube.hierarchies().contains(level.hierarchy())))
                .flatMap(each -> each)
                .toList()));
    return notes;
  }

  /** Which of the measures, or of those in their formulas, are empty at some of the levels. */
  private List<String> unrecorded(List<MeasureEntry> shown, List<Level> levels) {
    List<String> notes = new ArrayList<>();
    for (MeasureEntry entry : cube.measures()) {
      Measure measure = entry.stored();
      String unrelated =
          levels.stream()
              .filter(level -> measure != null && !level.cuts(measure.star()))
              .map(this::nameOf)
              .distinct()
              .collect(joining(" or "));
      if (unrelated.isEmpty()) {
        continue;
      }
      Space whole = new Space(reading, Labels.bracket(cube.name()));
      String formulas =
          shown.stream()
              .filter(
                  each -> each.stored() == null && whole.measuresIn(each).contains(entry.name()))
              .map(MeasureEntry::name)
              .collect(joining(" and "));
      if (shown.contains(entry) || !formulas.isEmpty()) {
        notes.add(
            "%s is not recorded by %s, so it is empty there%s"
                .formatted(
                    entry.name(),
                    unrelated,
                    formulas.isEmpty() ? "" : ", also within " + formulas));
      }
    }
    return notes;
  }

  private String ranking(PivotQuery query) {
    List<Member> column =
        query.columns().tupleAt(query.sortColumn()).keep(member -> !member.isAll()).members();
    return "%s %s of %s by %s%s%s"
        .formatted(
            query.keepsBottom() ? "Bottom" : "Top",
            query.pivot().top(),
            nameOf(query.rows().first()),
            column.isEmpty() && !query.columns().isEmpty() ? "total " : "",
            query.sortMeasure().name(),
            column.isEmpty()
                ? ""
                : column.stream().map(Captions::of).collect(joining(", ", " in ", "")));
  }

  /** What an MDX answer's WHERE fixes, and its measure if no axis has that. */
  List<String> of(CellSet answer) {
    return answer.slicer().tuples().get(0).members().stream()
        .filter(
            member ->
                !member.isAll()
                    && !member.isNone()
                    && !(member.hierarchy().isMeasures() && answer.axes().isEmpty()))
        .map(this::of)
        .toList();
  }

  String of(Member member) {
    return member.hierarchy().isMeasures()
        ? ofMeasure(member.caption())
        : nameOf(member.level()) + ": " + Captions.of(member);
  }

  static String ofMeasure(String name) {
    return MEASURE + name;
  }

  /** A limited role is not told the names of missing members, which may be other roles'. */
  String captionsOf(Choice choice) {
    String found =
        captionsOf(choice.members())
            + choice.presumed().stream()
                .map(
                    member ->
                        " (%s is now found under %s)"
                            .formatted(member.caption(), Captions.ancestorsOf(member)))
                .collect(joining());
    if (choice.missing().isEmpty()) {
      return found;
    }
    String missing =
        reading.edition().isLimited()
            ? choice.missing().size() + " gone or outside your role"
            : "not found: " + listed(choice.missing());
    return found + " (" + missing + ")";
  }

  /** A member that has had several parents is named once. */
  String captionsOf(List<Member> members) {
    Moves moves = new Moves(reading);
    Function<Member, String> among = Captions.among(members);
    return members.isEmpty()
        ? "none"
        : listed(
            members.stream()
                .map(
                    member ->
                        moves.hasVersions(member.level())
                            ? Captions.of(member)
                            : among.apply(member))
                .distinct()
                .toList());
  }

  private static String listed(List<String> names) {
    int more = names.size() - MOST_NAMED;
    return names.stream().limit(MOST_NAMED).collect(joining(", "))
        + (more > 0 ? " and " + more + " more" : "");
  }

  private String nameOf(Level level) {
    return LevelNames.spoken(cube, level);
  }
}
