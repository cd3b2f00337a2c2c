package dev.starloom.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.starloom.engine.Sql;
import dev.starloom.project.Report;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A report with its data, or anything else that is exported like one.
 *
 * @param name what its file is called
 * @param loadedAt when the run that it shows ended
 */
public record Document(
    String name,
    String title,
    @Nullable String description,
    List<Argument> parameters,
    @Nullable LocalDateTime loadedAt,
    List<Block> blocks,
    @JsonIgnore Report.Paper paper) {

  /**
   * A parameter's value.
   *
   * @param value what to give to get the same again
   * @param text what people see
   */
  public record Argument(String name, String label, String value, String text) {}

  public static Document of(String name, String title, List<Block> blocks) {
    return new Document(name, title, null, List.of(), null, blocks, Report.Paper.A4);
  }

  /** The same, with each table cut off after so many lines. */
  public Document firstLines(int most) {
    List<Block> cut =
        blocks.stream()
            .map(block -> block instanceof Block.Table table ? table.firstLines(most) : block)
            .toList();
    return new Document(name, title, description, parameters, loadedAt, cut, paper);
  }

  /** The parameters and the data's time, as one line. */
  public String context() {
    return Stream.concat(
            parameters.stream().map(each -> each.label() + ": " + each.text()),
            Stream.ofNullable(loadedAt).map(time -> "Loaded " + Sql.text(time).substring(0, 16)))
        .collect(joining("  ·  "));
  }
}
