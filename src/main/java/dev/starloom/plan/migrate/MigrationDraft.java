package dev.starloom.plan.migrate;

import dev.starloom.load.Target;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.plan.catalog.LoadedSettings;
import java.util.Map;

/**
 * One target's migration, while it is being worked out.
 *
 * @param wanted the target's layout
 */
record MigrationDraft(
    Target target,
    Layout wanted,
    MigrationContext context,
    SchemaChanges schema,
    BackfillNeeds backfill) {
  MigrationDraft(Target target, MigrationContext context) {
    this(target, target.layout(), context, new SchemaChanges(), new BackfillNeeds());
  }

  /** Whether stored rows could not simply be computed or read again. */
  boolean isIrreplaceable(Layout layout) {
    boolean isWholeSource =
        target instanceof SourceTarget source
            && !source.source().isDelta()
            && !source.source().isDated();
    return switch (layout.kind()) {
      case VIEW, CALENDAR -> false;
      case SOURCE -> !layout.parts().isEmpty() && !isWholeSource;
      default -> true;
    };
  }

  void requireAllowed(String name, String loss, String otherwise) {
    context
        .lossGuard()
        .requireAllowed(
            name, context.project().placeOf(target.name()), name + " " + loss, otherwise);
  }

  Migration finish(String storedName, LoadedSettings settings) {
    return new Migration(
        schema.summary(),
        schema.statements(),
        backfill.toBackfill(context.lossGuard().allows(target.name())),
        storedName,
        context
            .catalog()
            .entry(storedName)
            .map(stored -> context.renames().renamedColumnsOf(target.name(), stored))
            .orElse(Map.of()),
        backfill.inputsNeededInFull(),
        backfill.selectsOtherRows(),
        settings);
  }
}
