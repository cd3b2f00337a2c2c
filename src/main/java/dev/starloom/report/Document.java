package dev.starloom.report;

import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Sql;
import dev.starloom.project.Failure;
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
    @com.fasterxml.jackson.annotation.JsonIgnore Report.Paper paper) {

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

  public Document with(List<Block> others) {
    return new Document(name, title, description, parameters, loadedAt, others, paper);
  }

  /** Only the section with this number, counted from 1. */
  public Document section(int number) {
    if (number < 1 || number > blocks.size()) {
      throw Failure.ofProject("BAD_VALUE", name + " has sections 1 to " + blocks.size() + ".");
    }
    return with(List.of(blocks.get(number - 1)));
  }

  /** The parameters and the data's time, as one line. */
  public String context() {
    return Stream.concat(
            parameters.stream().map(each -> each.label() + ": " + each.text()),
            Stream.ofNullable(loadedAt).map(time -> "Loaded " + Sql.text(time).substring(0, 16)))
        .collect(joining("  ·  "));
  }
}
