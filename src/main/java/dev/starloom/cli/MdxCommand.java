package dev.starloom.cli;

import dev.starloom.cube.Cubes;
import dev.starloom.cube.Deadline;
import dev.starloom.cube.Reading;
import dev.starloom.engine.Row;
import dev.starloom.mdx.Answer;
import dev.starloom.mdx.CellSet;
import dev.starloom.mdx.Mdx;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Ask a cube one MDX query.")
final class MdxCommand extends ProjectCommand {
  @Parameters(paramLabel = "QUERY", description = "A SELECT or a DRILLTHROUGH.")
  private String query = "";

  @Option(
      names = "--explain",
      description =
          "Show the SQL that answers it, and from which aggregates, instead of the cells.")
  private boolean explains;

  @Option(names = "--no-aggregates", description = "Read the fact tables only.")
  private boolean ignoresAggregates;

  @Mixin private final TimeoutOption timeout = new TimeoutOption();

  @Override
  boolean onlyReads() {
    return true;
  }

  @Override
  int perform() {
    Answer.Rows table;
    try (Cubes cubes = new Cubes(this::project)) {
      table = cubes.read(new Deadline(timeout.duration()), this::answer);
    }
    if (explains && format() == Format.TEXT) {
      for (Row row : table.rows()) {
        String heading =
            "-- " + row.text(0) + ": " + row.text(1) + " rows in " + row.text(2) + " ms\n";
        out().println(TextTable.harmless(heading + row.text(3) + ";\n"));
      }
    } else {
      format().printer(out()).print(table.names(), table.rows().stream().map(Row::values).toList());
    }
    return DONE;
  }

  private Answer.Rows answer(Reading reading) {
    if (ignoresAggregates) {
      reading.ignoreAggregates();
    }
    Answer answer = Mdx.answer(reading, query);
    if (explains) {
      return new Answer.Rows(
          List.of("purpose", "rows", "ms", "sql"),
          reading.fetches().stream()
              .map(
                  fetch ->
                      new Row(
                          List.of(
                              fetch.purpose(), fetch.rows(), fetch.time().toMillis(), fetch.sql())))
              .toList());
    }
    return answer instanceof CellSet cells && format() == Format.TEXT
        ? cells.flatten(MdxCommand::formatted)
        : answer.flatten();
  }

  private static Object formatted(CellSet.Cell cell) {
    return cell.value() instanceof Number
        ? new TextTable.Figure(cell.formatted())
        : cell.formatted();
  }
}
