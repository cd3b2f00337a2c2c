package dev.starloom.cli.command.query;

import dev.starloom.browse.lineage.LineageItem;
import dev.starloom.browse.lineage.ProjectLineage;
import dev.starloom.cli.command.ProjectCommand;
import dev.starloom.cli.output.OutputFormat;
import dev.starloom.cli.output.TextTable;
import dev.starloom.engine.Warehouse;
import dev.starloom.plan.catalog.Catalog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Show what uses a column, and what it comes from, from source to report.")
public final class LineageCommand extends ProjectCommand {
  @Parameters(
      paramLabel = "NAME",
      description =
          "A column as table.column, a measure as Cube.Measure, or a whole source, table, cube or report.")
  private String name = "";

  @Override
  public boolean onlyReads() {
    return true;
  }

  @Override
  public int perform() {
    List<ProjectLineage.ItemLineage> found;
    try (Warehouse warehouse = warehouses().open(project(), Warehouse.Access.READ)) {
      found =
          ProjectLineage.of(
                  warehouses(), project(), warehouse.session(), Catalog.read(warehouse.session()))
              .find(name);
    }
    List<List<?>> rows = new ArrayList<>();
    for (ProjectLineage.ItemLineage each : found) {
      each.comesFrom().forEach(other -> rows.add(rowOf(each.item(), "comes from", other)));
      each.usedBy().forEach(other -> rows.add(rowOf(each.item(), "is used by", other)));
    }
    if (!rows.isEmpty() || format() != OutputFormat.TEXT) {
      format()
          .printer(out())
          .print(List.of("name", "direction", "other", "kind", "how", "through", "personal"), rows);
    }
    List<String> unused =
        found.stream()
            .filter(
                each ->
                    each.usedBy().isEmpty()
                        && each.item().kind().compareTo(LineageItem.Kind.COLUMN) <= 0)
            .map(each -> each.item().toString())
            .toList();
    if (!unused.isEmpty() && format() == OutputFormat.TEXT) {
      out()
          .println(
              TextTable.withoutControlCharacters(
                  (rows.isEmpty() ? "" : "\n")
                      + "Nothing in the project uses "
                      + String.join(", ", unused)
                      + "."));
    }
    return DONE;
  }

  private static List<?> rowOf(LineageItem item, String direction, ProjectLineage.Reached other) {
    return Arrays.asList(
        item.toString(),
        direction,
        other.item().toString(),
        other.item().kind().toString(),
        other.how(),
        other.through().equals(item) ? null : other.through().toString(),
        other.isPersonal() ? "yes" : null);
  }
}
