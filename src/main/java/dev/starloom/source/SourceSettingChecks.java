package dev.starloom.source;

import static dev.starloom.engine.sql.Query.query;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Sql;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Findings;
import dev.starloom.error.LocationTree;
import dev.starloom.error.Problems;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Source;
import dev.starloom.project.validate.SourceRules;
import dev.starloom.source.api.ApiPages;
import dev.starloom.source.value.DateFormatPattern;
import dev.starloom.sql.UserSql;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Checks a source's SQL and patterns against its columns, before anything is read. */
final class SourceSettingChecks {
  private SourceSettingChecks() {}

  static void check(Project project, Source source, List<Column> columns, ScratchDatabase scratch) {
    Problems problems = new Problems();
    LocationTree place = project.placeOf(source.name());
    Findings findings = new Findings(source.name(), place, problems);
    SourceRules.checkColumns(source, columns, findings);
    FileFormats.checkSettings(source, findings);
    if (source.api() != null) {
      ApiPages.checkSettings(source.api(), findings.within("api"));
    }
    checkPattern(source.dateFormat(), "date_format", findings);
    checkPattern(source.changedAtInName(), "changed_at_in_name", findings);
    if (!Source.NO_DATE.equals(source.dateInName())) {
      checkPattern(source.dateInName(), "date_in_name", findings);
    }
    String deletedWhen = source.deletedWhen();
    if (deletedWhen != null || !source.checks().isEmpty()) {
      try (JdbcSession session = scratch.newSession()) {
        BiConsumer<String, LocationTree> check =
            (condition, at) ->
                complaintAbout(condition, columns, session)
                    .ifPresent(
                        complaint ->
                            problems.add(
                                ErrorCode.BAD_SQL,
                                at,
                                source.name()
                                    + " has the condition "
                                    + condition
                                    + ", "
                                    + complaint));
        if (deletedWhen != null) {
          check.accept(deletedWhen, place.at("deleted_when"));
        }
        source
            .checks()
            .forEach((name, condition) -> check.accept(condition, place.at("checks", name)));
      }
    }
    problems.throwIfAny();
  }

  private static Optional<String> complaintAbout(
      String condition, List<Column> columns, Session session) {
    Optional<String> fault = UserSql.of(condition).whyNotEmbeddable();
    if (fault.isPresent()) {
      return Optional.of("which cannot run: " + fault.get());
    }
    String sql = Sql.parenthesized(condition);
    try {
      List<Column> result =
          session.describe(
              query(
                  "select %s from %s where %s is null",
                  sql, session.dialect().emptyRelation(columns), sql));
      return result.get(0).type().equals(ColumnType.BOOLEAN)
          ? Optional.empty()
          : Optional.of("which gives " + result.get(0).type() + " and not true or false.");
    } catch (Failure e) {
      return Optional.of("which cannot run: " + e.problems().get(0).message());
    }
  }

  private static void checkPattern(@Nullable String pattern, String setting, Findings findings) {
    Optional<String> fault = Optional.ofNullable(pattern).flatMap(DateFormatPattern::faultOf);
    findings.require(
        fault.isEmpty(),
        setting,
        "cannot use " + pattern + " as " + setting + ": " + fault.orElse(""));
  }
}
