package dev.starloom.plan.migrate;

import static dev.starloom.engine.sql.Sql.literal;

import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Statement.AddColumn;
import dev.starloom.engine.sql.Statement.DropColumn;
import dev.starloom.engine.sql.Statement.RenameColumn;
import dev.starloom.load.Backfill;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.Target;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout.Part;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.schema.SqlLogic;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.plan.resolve.TypeCompatibility;
import dev.starloom.project.spec.Fact;
import dev.starloom.project.yaml.Effect;
import dev.starloom.type.ColumnType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Brings one stored table's columns to those of a wanted part.
 *
 * @param misread the classes of the edited settings under which its sources' values were read in
 *     another way
 */
record ColumnMigrator(MigrationDraft draft, Part stored, Part part, Set<Effect> misread) {
  static final Set<String> VERSIONED = Set.of("type2", "type6");
  private static final Set<String> KEEPING_EARLIER_VALUES = Set.of("type0", "type3");

  void migrate(Map<String, String> newNames) {
    Map<String, Field> byNewName = new LinkedHashMap<>();
    stored
        .fields()
        .forEach(old -> byNewName.put(newNames.getOrDefault(old.name(), old.name()), old));
    // Additions come first, since a table cannot lose its last column.
    part.fields().stream().filter(field -> !byNewName.containsKey(field.name())).forEach(this::add);
    byNewName.forEach(
        (name, old) ->
            Field.find(part.fields(), name)
                .ifPresentOrElse(field -> alter(old, field), () -> drop(old)));
  }

  private boolean isMain() {
    return part.role().equals(Part.MAIN);
  }

  private String label(Field field) {
    return TableMigrator.label(part.table()) + "." + field.name();
  }

  private void add(Field field) {
    draft
        .schema()
        .add(
            part,
            "add " + label(field) + " " + field.type(),
            new AddColumn(part.table(), field.column()));
    if (field.tracking().equals(Field.COMPUTED) || isNullInLostRows(field)) {
      draft.backfill().columnAdded(field.name());
    } else {
      draft.backfill().columnAddedWithValues(field.name());
    }
    pointAtUnknown(field);
  }

  private boolean isNullInLostRows(Field field) {
    List<String> inputs = draft.target().inputs();
    Target input = inputs.isEmpty() ? draft.target() : draft.context().targets().get(inputs.get(0));
    // A column that comes from its input as it is has that one's name as its logic.
    return input instanceof SourceTarget source
        && draft.context().pastReads().isNullInLostRows(source, field.logic());
  }

  private void drop(Field old) {
    boolean isFactKey = old.name().equals(Fact.surrogateKeyOf(draft.target().name()));
    if ((isMain() || draft.target() instanceof SourceTarget)
        && (!old.tracking().equals(Field.COMPUTED) || isFactKey)) {
      requireAllowed(
          old,
          "is no longer in the project, so its stored values would be dropped.",
          "If it was renamed, say so: renamed: {new_name: " + old.name() + "}.");
    }
    draft.schema().add(part, "drop " + label(old), new DropColumn(part.table(), old.name()));
    if (draft.target() instanceof ScdTable) {
      draft.backfill().because(Backfill.Reason.COLUMNS);
    }
  }

  private void alter(Field old, Field field) {
    if (!old.name().equals(field.name())) {
      draft
          .schema()
          .add(
              part,
              "rename " + label(old) + " to " + field.name(),
              new RenameColumn(part.table(), old.name(), field.name()));
    }
    if (!old.type().equals(field.type())) {
      retype(old, field);
    }
    if (isMain() && !old.tracking().equals(field.tracking())) {
      changeScdType(old, field);
    }
    if (isMain()) {
      compareLogic(old, field);
    }
  }

  private void retype(Field old, Field field) {
    String words = "change " + label(field) + " from " + old.type() + " to " + field.type();
    boolean widens = TypeCompatibility.widens(old.type(), field.type());
    boolean isKey = draft.wanted().key().contains(field.name());
    boolean isSummary =
        draft.target() instanceof FactTarget fact && fact.snapshot() != null && !isKey;
    if (!widens && !isSummary && !field.tracking().equals(Field.COMPUTED)) {
      requireAllowed(
          field,
          "changes from " + old.type() + " to " + field.type() + ", which may alter stored values.",
          "");
    }
    boolean isReadAgain =
        draft.target() instanceof FactTarget || !draft.isIrreplaceable(draft.wanted());
    if (widens || isKey || !isReadAgain || !isMain() || part.fields().size() == 1) {
      draft
          .context()
          .retyper()
          .retype(draft, stored, old, part, field)
          .forEach(statement -> draft.schema().add(part, words, statement));
      if (!widens) {
        draft.backfill().columnConverted(field.name());
      }
      return;
    }
    // The input has the values in their new type already.
    draft.schema().add(part, words, new DropColumn(part.table(), field.name()));
    draft.schema().add(new AddColumn(part.table(), field.column()));
    draft.backfill().columnRestated(field.name());
  }

  private void changeScdType(Field old, Field field) {
    draft
        .schema()
        .describe("track " + label(field) + " as " + field.tracking() + ", not " + old.tracking());
    boolean losesHistory =
        VERSIONED.contains(old.tracking())
            ? !VERSIONED.contains(field.tracking())
            : KEEPING_EARLIER_VALUES.contains(old.tracking());
    if (losesHistory && !isReference(field)) {
      requireAllowed(
          field,
          "changes from "
              + old.tracking()
              + " to "
              + field.tracking()
              + ", so its earlier values would be overwritten.",
          "");
    }
    draft.backfill().scdTypeChanged(field.name());
  }

  private void compareLogic(Field old, Field field) {
    String oldDimension = draft.context().renames().presentName(dimensionOf(old));
    boolean pointsElsewhere =
        !oldDimension.equals(dimensionOf(field))
            || draft.context().recreated().contains(oldDimension);
    boolean isRenamedInInputToo = SqlLogic.isNamesakeCopy(old) && SqlLogic.isNamesakeCopy(field);
    if (!pointsElsewhere
        && !wasMisread(field)
        && (isRenamedInInputToo || withoutDimension(old).equals(withoutDimension(field)))) {
      return;
    }
    draft.schema().describe("recompute " + label(field) + ": its logic changed");
    draft.backfill().columnRestated(field.name());
    if (pointsElsewhere) {
      pointAtUnknown(field);
    }
    boolean isMemberKey =
        draft.target() instanceof ScdTable && draft.wanted().key().contains(field.name());
    boolean hasHistory =
        isMemberKey
            || VERSIONED.contains(field.tracking())
            || KEEPING_EARLIER_VALUES.contains(field.tracking());
    if (hasHistory
        && !isReference(field)
        && !draft.context().lossGuard().allows(draft.target().name())) {
      requireAllowed(
          field,
          "is computed in a new way. Its history cannot be, so old and new results would be mixed.",
          "Add it under a new name to keep them apart.");
    }
  }

  /** Whether a merge would keep a value that is now read in another way, or take it for history. */
  private boolean wasMisread(Field field) {
    if (misread.isEmpty()
        || field.tracking().equals(Field.COMPUTED)
        || draft.wanted().key().contains(field.name())) {
      return false;
    }
    if (draft.target() instanceof FactTarget fact) {
      return fact.fact().style() == Fact.Style.APPEND;
    }
    return draft.target() instanceof ScdTable
        && !isReference(field)
        && ((misread.contains(Effect.DATES) && ColumnType.isTime(field.type()))
            || (misread.contains(Effect.NUMBERS) && ColumnType.isNumber(field.type())));
  }

  private static boolean isReference(Field field) {
    return field.name().endsWith("_sk") && field.logic().contains(DimensionReference.POINTS_AT);
  }

  private static String dimensionOf(Field field) {
    return isReference(field) ? field.logic().split(DimensionReference.POINTS_AT, 2)[1] : "";
  }

  private static String withoutDimension(Field field) {
    return isReference(field)
        ? field.logic().split(DimensionReference.POINTS_AT, 2)[0]
        : field.logic();
  }

  /** Rows that the backfill cannot reach must not be left without a member, or with a wrong one. */
  private void pointAtUnknown(Field field) {
    if (isMain() && isReference(field) && draft.target() instanceof FactTarget) {
      draft
          .schema()
          .add(
              new Statement.Update(
                  part.table(), Map.of(field.name(), literal(ScdColumns.UNKNOWN)), null, "true"));
    }
  }

  private void requireAllowed(Field field, String loss, String otherwise) {
    if (draft.isIrreplaceable(draft.wanted())) {
      draft.requireAllowed(draft.target().name() + "." + field.name(), loss, otherwise);
    }
  }
}
