package dev.starloom.report;

import static java.util.stream.Collectors.joining;

import dev.starloom.cube.Captions;
import dev.starloom.cube.CubeModel;
import dev.starloom.cube.Level;
import dev.starloom.cube.LevelNames;
import dev.starloom.cube.Measure;
import dev.starloom.cube.MeasureEntry;
import dev.starloom.cube.Member;
import dev.starloom.cube.Moves;
import dev.starloom.cube.Reading;
import dev.starloom.mdx.CellSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Short sentences that say what a table's or a chart's numbers are. */
public record Notes(Reading reading, CubeModel cube) {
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
    List<Level> levels =
        Stream.of(
                query.rows().levels().stream(),
                query.columns().levels().stream(),
                query.filters().kept().stream().map(Choice::level),
                query.filters().excluded().stream().map(Choice::level))
            .flatMap(each -> each)
            .toList();
    for (MeasureEntry entry : query.measures()) {
      Measure measure = entry.stored();
      String unrelated =
          levels.stream()
              .filter(level -> measure != null && !level.cuts(measure.star()))
              .map(this::nameOf)
              .distinct()
              .collect(joining(" or "));
      if (!unrelated.isEmpty()) {
        notes.add(entry.name() + " is not recorded by " + unrelated + ", so it is empty there");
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
    return "Measure: " + name;
  }

  /** A limited role is not told the names of missing members, which may be other roles'. */
  String captionsOf(Choice choice) {
    String found = captionsOf(choice.members());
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
