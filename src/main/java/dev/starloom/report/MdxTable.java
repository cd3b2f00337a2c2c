package dev.starloom.report;

import dev.starloom.cube.Captions;
import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Level;
import dev.starloom.cube.LevelNames;
import dev.starloom.cube.Member;
import dev.starloom.cube.Reading;
import dev.starloom.cube.Tuple;
import dev.starloom.mdx.Answer;
import dev.starloom.mdx.CellSet;
import dev.starloom.mdx.Mdx;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** An MDX statement's answer, as a table that names its levels and says what WHERE fixes. */
public record MdxTable(Answer answer, Notes notes) {
  public static MdxTable ask(Reading reading, String mdx, Mdx.Origin origin) {
    Answer answer = Mdx.answer(reading, mdx, origin);
    return new MdxTable(
        answer,
        new Notes(
            reading,
            answer instanceof CellSet cells
                ? cells.cube()
                : PivotNames.cubeNamed(reading.edition().cubes(), Mdx.cubeOf(mdx))));
  }

  public Block.Table table(String title) {
    return Block.Table.of(title, data()).noting(slicer());
  }

  List<String> slicer() {
    return answer instanceof CellSet cells ? notes.of(cells) : List.of();
  }

  List<String> nonAdditive() {
    return answer instanceof CellSet cells ? cells.nonAdditiveMeasures() : List.of();
  }

  /** A column for each level on the rows, so that a total can be told from its parts. */
  Data data() {
    if (!(answer instanceof CellSet cells)) {
      return Data.of(answer.flatten());
    }
    List<Tuple> tuples = cells.rowTuples();
    List<Hierarchy> hierarchies = cells.rowHierarchies();
    List<Level> levels = new ArrayList<>();
    List<Function<Tuple, Cell>> labels = new ArrayList<>();
    for (int i = 0; i < hierarchies.size(); i++) {
      int at = i;
      List<Member> members = tuples.stream().map(tuple -> tuple.get(at)).toList();
      List<Level> shown = levelsOf(members, hierarchies.get(at));
      int top = shown.get(0).depth();
      Function<Member, String> outermost =
          Captions.among(members.stream().map(member -> member.at(top)).toList());
      levels.addAll(shown);
      labels.add(tuple -> Cell.of(outermost.apply(tuple.get(at).at(top))));
      for (Level level : shown.subList(1, shown.size())) {
        labels.add(
            tuple ->
                tuple.get(at).depth() < level.depth()
                    ? Cell.EMPTY
                    : Cell.of(Captions.underYear(tuple.get(at).at(level.depth()))));
      }
    }
    List<List<Cell>> rows = new ArrayList<>(tuples.size());
    for (Tuple tuple : tuples) {
      rows.add(
          Stream.concat(
                  labels.stream().map(label -> label.apply(tuple)),
                  cells.cellsOfRow(rows.size()).stream()
                      .map(
                          cell ->
                              cell == null
                                  ? Cell.EMPTY
                                  : Cell.quantity(cell.value(), cell.format())))
              .toList());
    }
    List<String> names = new ArrayList<>(LevelNames.headings(cells.cube(), levels));
    int measures = levels.indexOf(cells.cube().measuresHierarchy().lowest());
    if (measures >= 0) {
      names.set(measures, "Measure");
    }
    names.addAll(cells.columnNames());
    return new Data(names, levels.size(), rows);
  }

  /** All goes in the first level's column. */
  private static List<Level> levelsOf(List<Member> members, Hierarchy hierarchy) {
    List<Level> levels =
        members.stream()
            .map(Member::level)
            .filter(level -> level.depth() > 0)
            .distinct()
            .sorted(Comparator.comparingInt(Level::depth))
            .toList();
    return levels.isEmpty()
        ? List.of(hierarchy.levels().get(hierarchy.isMeasures() ? 0 : 1))
        : levels;
  }
}
