package dev.starloom.plan.catalog;

import dev.starloom.engine.Session;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.Relations;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Source;
import dev.starloom.projectfile.CloneIsolation;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.List;

/**
 * The table {@code starloom.clone}, which only a clone has. It binds every folder that uses the
 * warehouse.
 *
 * @param originals the environments that it descends from
 * @param withheld as {@code source.column}, the columns that were personal when it was made without
 *     personal values; none if it has them
 */
public record CloneRecord(List<String> originals, List<String> withheld) {
  private static final Table TABLE = Table.internal("clone");
  private static final List<Column> COLUMNS =
      List.of(new Column("originals", ColumnType.TEXT), new Column("withheld", ColumnType.TEXT));
  private static final CloneRecord NONE = new CloneRecord(List.of(), List.of());

  public static CloneRecord read(Session session) {
    return session.exists(TABLE)
        ? session.rows(Relations.project(TABLE, Column.namesOf(COLUMNS))).stream()
            .map(row -> new CloneRecord(row.text(0).lines().toList(), row.text(1).lines().toList()))
            .findFirst()
            .orElse(NONE)
        : NONE;
  }

  /** The project, without what it may not do if its warehouse is a clone. */
  public static Project isolate(Project project, Warehouse warehouse) {
    CloneIsolation.note(project, read(warehouse.session()).originals());
    return CloneIsolation.apply(project);
  }

  /** That of a clone of this warehouse, which is the original's. */
  public CloneRecord descendingFrom(Project original) {
    return new CloneRecord(
        Relations.plus(originals, List.of(CloneIsolation.nameOf(original))), withheld);
  }

  /** The same, without this project's personal values too. */
  public CloneRecord withholding(Definition definition) {
    return new CloneRecord(
        originals,
        Relations.plus(
            withheld,
            definition.sources().values().stream()
                .flatMap(source -> source.personal().stream().map(column -> nameOf(source, column)))
                .toList()));
  }

  /** The columns of a source whose values no read may bring in. */
  public List<String> withheldOf(SourceTarget target) {
    Source source = target.source();
    return target.columnNames().stream()
        .filter(
            column ->
                withheld.contains(nameOf(source, column))
                    || (!withheld.isEmpty() && source.personal().contains(column)))
        .toList();
  }

  private static String nameOf(Source source, String column) {
    return source.name() + "." + column;
  }

  /** Call it within a transaction. */
  public void store(Session session) {
    if (session.exists(TABLE)) {
      session.execute(new Statement.DropTable(TABLE));
    }
    if (!originals.isEmpty()) {
      session.execute(new Statement.CreateTable(TABLE, COLUMNS));
      session.insertValues(
          TABLE,
          Column.namesOf(COLUMNS),
          List.of(List.of(String.join("\n", originals), String.join("\n", withheld))));
    }
  }
}
