package dev.starloom.plan.resolve;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.WallClock;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Findings;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.DimensionTable;
import dev.starloom.load.Target;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.SqlLogic;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.project.spec.Model;
import dev.starloom.project.spec.Reference;
import dev.starloom.sql.UserSql;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What resolving any one model needs: the targets before it, the engine, and a place to complain.
 */
record ResolveContext(
    Session engine,
    ZoneId zone,
    Map<String, Target> resolved,
    Findings findings,
    SqlLogic sqlLogic,
    EffectiveDating dating,
    CollatedLiterals literals) {
  private static final int LONGEST_COLUMN = 63;

  Target target(String name) {
    return requireNonNull(resolved.get(name));
  }

  /** This context, for a part of the model. */
  ResolveContext within(String... path) {
    return new ResolveContext(
        engine, zone, resolved, findings.within(path), sqlLogic, dating, literals);
  }

  /** The type under which a user's expression is stored; empty after reporting a fault. */
  Optional<ColumnType> storedTypeOf(String sql, String input, List<Field> fields, String... path) {
    return resultTypeOf(sql, input, fields, path).map(TypeCompatibility::storedTypeOf);
  }

  /** A user's expression over transformed rows, as it is run. */
  String collated(String sql, RowTransform transform) {
    return literals.inExpression(sql, transform::textOrigins);
  }

  /** SQL for what is stored of a result of this type. */
  String storedValueSql(String sql, ColumnType result) {
    return result.equals(ColumnType.Native.ZONED)
        ? new WallClock(zone).storedTimeSql(engine.dialect(), Sql.parenthesized(sql))
        : sql;
  }

  /** The type of a user's expression over these columns; empty after reporting a fault. */
  Optional<ColumnType> resultTypeOf(String sql, String input, List<Field> fields, String... path) {
    Optional<String> fault = UserSql.of(sql).whyNotEmbeddable();
    if (fault.isPresent()) {
      reportBadSql(fault.get(), path);
      return Optional.empty();
    }
    String expression = Sql.parenthesized(sql);
    // The WHERE makes the engine refuse aggregates and windows, which one row cannot answer.
    return describe(
            query(
                "select %s from %s as %s where %s is null",
                expression,
                engine.dialect().emptyRelation(Field.columnsOf(fields)),
                quote(input),
                expression),
            path)
        .map(columns -> columns.get(0).type());
  }

  boolean isCondition(String sql, String input, List<Field> fields, String... path) {
    return storedTypeOf(sql, input, fields, path)
        .filter(
            type ->
                findings.require(
                    type.equals(ColumnType.BOOLEAN),
                    path[0],
                    "needs a condition in "
                        + String.join(".", path)
                        + ", but "
                        + sql
                        + " is "
                        + type
                        + "."))
        .isPresent();
  }

  Optional<List<Column>> describe(Relation query, String... path) {
    try {
      return Optional.of(engine.describe(query));
    } catch (Failure e) {
      reportBadSql(e.problems().get(0).message(), path);
      return Optional.empty();
    }
  }

  private void reportBadSql(String why, String... path) {
    findings
        .problems()
        .add(
            ErrorCode.BAD_SQL,
            findings.place().at(path),
            "In " + findings.subject() + "." + String.join(".", path) + ": " + why);
  }

  /** Whether columns can be matched, one by one, with another table's key. */
  boolean matchesKey(
      List<String> by, List<Field> fields, String other, List<Column> key, String... path) {
    if (!findings.requireColumns(by, Field.namesOf(fields), path)) {
      return false;
    }
    String fault = null;
    if (by.size() != key.size()) {
      fault =
          key.isEmpty()
              ? other + " has no key to match."
              : "the key of " + other + " is " + Column.namesOf(key) + ".";
    }
    for (int i = 0; fault == null && i < by.size(); i++) {
      ColumnType type = Field.find(fields, by.get(i)).orElseThrow().type();
      if (!TypeCompatibility.canMatch(type, key.get(i).type())) {
        fault =
            by.get(i)
                + " is "
                + type
                + " and "
                + other
                + "."
                + key.get(i).name()
                + " is "
                + key.get(i).type()
                + (path[0].equals("lookups")
                    ? ". Give both one type in their sources, or cast it in a view."
                    : ". Derive a column of that type to match by.");
      }
    }
    if (fault != null) {
      findings
          .problems()
          .add(
              ErrorCode.KEY_MISMATCH,
              findings.place().at(path),
              findings.subject() + " matches by " + by + ", but " + fault);
    }
    return fault == null;
  }

  /** The references that are sound. */
  List<DimensionReference> referencesOf(Model model, List<Field> fields) {
    List<DimensionReference> references = new ArrayList<>();
    for (Reference reference : model.references().values()) {
      DimensionTable dimension = (DimensionTable) target(reference.dimension());
      if (matchesKey(
          reference.by(),
          fields,
          dimension.name(),
          dimension.key(),
          "references",
          reference.role(),
          "by")) {
        references.add(
            new DimensionReference(
                reference.role(),
                dimension,
                reference.by(),
                Field.pick(fields, reference.by()).stream().map(Field::type).toList()));
      }
    }
    return references;
  }

  /** Reports names that cannot be those of one table's columns. */
  void checkColumnNames(List<Field> fields) {
    Set<String> seen = new HashSet<>();
    for (String name : Field.namesOf(fields)) {
      findings.require(
          seen.add(name),
          name,
          "would have two columns named \""
              + name
              + "\". Leave one out, or derive it under another name.");
      boolean isUsable =
          !name.isEmpty()
              && !name.startsWith(Markers.PREFIX)
              && name.chars().noneMatch(Character::isISOControl)
              && name.getBytes(StandardCharsets.UTF_8).length <= LONGEST_COLUMN;
      findings.require(
          isUsable,
          "columns",
          "cannot have a column named \""
              + name
              + "\": a name has up to "
              + LONGEST_COLUMN
              + " bytes, no line break, and does not start with "
              + Markers.PREFIX
              + ".");
    }
  }
}
