package dev.starloom.plan.resolve;

import dev.starloom.engine.Session;
import dev.starloom.engine.SyntaxTree;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Findings;
import dev.starloom.project.Project;
import dev.starloom.sql.UserSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A user's query over the project's sources, views and tables.
 *
 * @param tables those of them that it names
 */
record ParsedQuery(SyntaxTree tree, List<String> tables) {
  /** Reports any other name. Empty if the query cannot be read; {@code duckDb} lends its parser. */
  static Optional<ParsedQuery> of(
      String sql, Project project, Session duckDb, Findings findings, String setting) {
    try {
      SyntaxTree tree = SyntaxTree.ofQuery(duckDb, UserSql.of(sql).embeddable());
      List<String> names = new ArrayList<>();
      for (Table table : tree.tables()) {
        if (findings.require(
                table.schema().isEmpty(),
                setting,
                "reads %s.%s. Name the project's sources and tables without a schema."
                    .formatted(table.schema(), table.name()))
            && findings.requireKnown(
                "source, view or table", table.name(), project.names(), setting)) {
          names.add(table.name());
        }
      }
      return Optional.of(new ParsedQuery(tree, names));
    } catch (Failure e) {
      findings
          .problems()
          .add(
              ErrorCode.BAD_SQL,
              findings.place().at(setting),
              "The query of %s cannot be read: %s"
                  .formatted(findings.subject(), e.problems().get(0).message()));
      return Optional.empty();
    }
  }
}
