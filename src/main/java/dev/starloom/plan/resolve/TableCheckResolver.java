package dev.starloom.plan.resolve;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Findings;
import dev.starloom.error.Problems;
import dev.starloom.load.Target;
import dev.starloom.load.audit.BoundCheck;
import dev.starloom.load.schema.Field;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.project.Project;
import dev.starloom.project.spec.TableCheck;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Resolves the project's checks on whole tables. It reads no rows. */
public final class TableCheckResolver {
  private TableCheckResolver() {}

  /** Binds each check to the targets, which are in load order, or fails with all that is wrong. */
  public static List<BoundCheck> resolve(
      Project project, Session engine, ScratchDatabase scratch, List<Target> targets) {
    if (project.definition().checks().isEmpty()) {
      return List.of();
    }
    Problems problems = new Problems();
    List<BoundCheck> checks = new ArrayList<>();
    try (JdbcSession parser = scratch.newSession()) {
      for (TableCheck check : project.definition().checks().values()) {
        Findings findings = findingsOf(project, check, problems);
        int problemsBefore = problems.count();
        Set<String> names = tablesOf(project, check, parser, findings);
        List<Target> reads = targets.stream().filter(each -> names.contains(each.name())).toList();
        if (problems.count() == problemsBefore
            && findings.require(!reads.isEmpty(), "no_rows", "reads no source, view or table.")) {
          check.queries().forEach((setting, sql) -> type(setting, sql, reads, engine, findings));
        }
        checks.add(new BoundCheck(check, reads));
      }
    }
    problems.throwIfAny();
    return checks;
  }

  /** The names that any check reads. Their faults are left to {@link #resolve}. */
  static Set<String> checkedNames(Project project, Session parser) {
    Set<String> names = new HashSet<>();
    tablesByCheck(project, parser).values().forEach(names::addAll);
    return names;
  }

  static Map<String, Set<String>> tablesByCheck(Project project, Session parser) {
    Map<String, Set<String>> tables = new LinkedHashMap<>();
    for (TableCheck check : project.definition().checks().values()) {
      tables.put(
          check.name(),
          tablesOf(project, check, parser, findingsOf(project, check, new Problems())));
    }
    return tables;
  }

  private static Findings findingsOf(Project project, TableCheck check, Problems problems) {
    return new Findings(
        "Check " + check.name(), project.place().at("checks", check.name()), problems);
  }

  private static Set<String> tablesOf(
      Project project, TableCheck check, Session parser, Findings findings) {
    Set<String> names = new HashSet<>();
    check
        .queries()
        .forEach(
            (setting, sql) ->
                ParsedQuery.of(sql, project, parser, findings, setting)
                    .ifPresent(parsed -> names.addAll(parsed.tables())));
    return names;
  }

  private static void type(
      String setting, String sql, List<Target> reads, Session engine, Findings findings) {
    Map<String, Relation> empty = new LinkedHashMap<>();
    reads.forEach(
        target ->
            empty.put(
                target.name(),
                engine.dialect().emptyRelation(Field.columnsOf(target.asInput().fields()))));
    try {
      List<Column> columns = engine.describe(ViewTarget.queryOver(sql, empty));
      findings.require(
          setting.equals("no_rows")
              || (columns.size() == 1 && ColumnType.isNumber(columns.get(0).type())),
          setting,
          "needs one number from " + setting + ", as in select sum(amount) from ...");
    } catch (Failure e) {
      findings
          .problems()
          .add(
              ErrorCode.BAD_SQL,
              findings.place().at(setting),
              findings.subject() + " cannot run: " + e.problems().get(0).message());
    }
  }
}
