package dev.starloom.plan.migrate;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.quote;
import static dev.starloom.source.typing.RetypedValues.NEW;
import static dev.starloom.source.typing.RetypedValues.OLD;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Statement.RetypeColumn;
import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.WallClock;
import dev.starloom.error.ErrorCode;
import dev.starloom.load.Target;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout.Part;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.vault.HashKeys;
import dev.starloom.load.vault.HubOrLink;
import dev.starloom.plan.resolve.TypeCompatibility;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Source;
import dev.starloom.source.typing.InexactTimes;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RetypedValues;
import dev.starloom.source.value.Masking;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Changes a stored column's type. The values are read as their source's cells are, since an
 * engine's cast knows no date format or decimal mark.
 */
public record ColumnRetyper(
    Project project, Warehouse warehouse, ScratchDatabase scratch, List<Target> targets) {
  /** The statements that make a column of {@code stored} the field of {@code part}. */
  List<Statement> retype(MigrationDraft draft, Part stored, Field old, Part part, Field field) {
    Statement cast = new RetypeColumn(part.table(), field.column());
    Optional<SourceTarget> origin = originOf(draft, old, field);
    if (TypeCompatibility.canCast(old.type(), field.type()) || origin.isEmpty()) {
      return List.of(cast);
    }
    try (JdbcSession local = scratch.newSession()) {
      RetypedValues cells = cellsOf(origin.get().source(), stored.table(), old, field, local);
      Optional<String> fault = cells.fault();
      if (fault.isPresent()) {
        return refuse(draft, field, fault.get());
      }
      Table converted = cells.converted();
      Table brought = warehouse.bulkLoad(scratch, converted);
      boolean isKey = draft.wanted().key().contains(field.name());
      boolean isHashed = draft.target() instanceof HubOrLink;
      return (isHashed ? otherHash(local, converted, old, field) : Optional.<String>empty())
          .or(() -> isKey ? brokenKey(draft, stored, old, brought) : Optional.empty())
          .map(why -> refuse(draft, field, why))
          .orElseGet(() -> byWayOfText(part.table(), old, field, brought));
    }
  }

  /** The column keeps its place and its grants, and every engine reads its own text alike. */
  private List<Statement> byWayOfText(Table table, Field old, Field field, Table values) {
    Dialect dialect = warehouse.session().dialect();
    List<Statement> statements = new ArrayList<>();
    if (!old.type().equals(ColumnType.TEXT)) {
      statements.add(new RetypeColumn(table, new Column(field.name(), ColumnType.TEXT)));
    }
    statements.add(
        new Statement.Update(
            table,
            Map.of(field.name(), dialect.cast("s." + NEW, ColumnType.TEXT)),
            values,
            dialect.cast(quote("t", field.name()), old.type()) + " = s." + OLD));
    statements.add(new RetypeColumn(table, field.column()));
    return statements;
  }

  private RetypedValues cellsOf(
      Source source, Table table, Field old, Field field, JdbcSession local) {
    ReadContext context =
        new ReadContext(
            source,
            List.of(),
            new HashMap<>(),
            null,
            /* keepsCorrected= */ false,
            scratch,
            local,
            new WallClock(project.zone()),
            new InexactTimes(),
            Map.of(),
            FeedFiles.NONE,
            Masking.NONE);
    Relation values =
        query("select distinct %s from %s where %1$s is not null", quote(old.name()), table);
    WarehouseSession session = warehouse.session();
    return session.inSnapshot(
        () -> new RetypedValues(context, old.type(), field.type(), session, values));
  }

  /** The source whose column it is, or else one whose column changes alike, or else the first. */
  private Optional<SourceTarget> originOf(MigrationDraft draft, Field old, Field field) {
    List<SourceTarget> sources = sourcesOf(draft.target()).distinct().toList();
    Stream<SourceTarget> named =
        sources.stream()
            .filter(source -> source.columns().contains(new Column(field.logic(), field.type())));
    Stream<SourceTarget> retyped =
        sources.stream()
            .filter(
                source ->
                    draft.context().catalog().entry(source.name()).stream()
                        .flatMap(entry -> entry.sourceColumns().stream())
                        .filter(before -> before.type().equals(old.type()))
                        .anyMatch(
                            before ->
                                source
                                    .columns()
                                    .contains(new Column(before.name(), field.type()))));
    return Stream.of(named, retyped, sources.stream()).flatMap(each -> each).findFirst();
  }

  private Stream<SourceTarget> sourcesOf(Target target) {
    return target instanceof SourceTarget source
        ? Stream.of(source)
        : target.inputs().stream()
            .flatMap(input -> targets.stream().filter(each -> each.name().equals(input)))
            .flatMap(this::sourcesOf);
  }

  private static Optional<String> otherHash(
      Session local, Table converted, Field old, Field field) {
    return local
        .first(
            query(
                "select %s from %s where %s is distinct from %s order by 1",
                OLD,
                converted,
                HashKeys.of(local.dialect(), List.of(OLD), List.of(old.type())),
                HashKeys.of(local.dialect(), List.of(NEW), List.of(field.type()))))
        .map(
            row ->
                "holds \""
                    + row.text(0)
                    + "\", which would get another hash key. To start the table afresh, give the key"
                    + " another name.");
  }

  /** Whether a key would be lost, or two would become one. */
  private Optional<String> brokenKey(MigrationDraft draft, Part stored, Field old, Table values) {
    // A part of the key that changes as well cannot be relied on to keep rows apart.
    String steady =
        stored.fields().stream()
            .filter(each -> draft.wanted().key().contains(each.name()))
            .filter(each -> draft.wanted().parts().get(0).columns().contains(each.column()))
            .map(each -> ", " + quote("t", each.name()))
            .collect(joining());
    Session session = warehouse.session();
    return session
        .first(
            query(
                """
                select min(%s) as one, max(%1$s) as other, s.%s from %s as t join %s as s on %s = s.%s
                group by s.%2$s%s having s.%2$s is null or count(distinct s.%6$s) > 1
                """,
                session.dialect().cast("s." + OLD, ColumnType.TEXT),
                NEW,
                stored.table(),
                values,
                quote("t", old.name()),
                OLD,
                steady))
        .map(
            row ->
                "holds \""
                    + row.text(0)
                    + (row.get(2) == null
                        ? "\", which would leave its key empty."
                        : "\" and \"" + row.text(1) + "\", which would become one key."));
  }

  private List<Statement> refuse(MigrationDraft draft, Field field, String why) {
    String name = draft.target().name();
    draft
        .context()
        .lossGuard()
        .refusals()
        .add(
            ErrorCode.CANNOT_CONVERT,
            project.placeOf(name),
            "%s.%s cannot become %s: it %s Nothing was changed."
                .formatted(name, field.name(), field.type(), why));
    return List.of();
  }
}
