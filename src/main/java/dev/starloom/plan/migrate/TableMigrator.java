package dev.starloom.plan.migrate;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Statement.CreateTable;
import dev.starloom.engine.sql.Statement.DropTable;
import dev.starloom.engine.sql.Statement.RenameTable;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.Backfill;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.scd.CombinedEvents;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.Layout.Kind;
import dev.starloom.load.schema.Layout.Part;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.load.vault.HubOrLink;
import dev.starloom.load.vault.HubTarget;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.LoadedSettings;
import dev.starloom.project.yaml.Effect;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Compares one target with what is stored of it. Additions apply themselves; losses need {@code
 * --allow}.
 */
public final class TableMigrator {
  private final Target target;
  private final Layout wanted;
  private final MigrationContext context;
  private final MigrationDraft draft;

  public TableMigrator(Target target, MigrationContext context) {
    this.target = target;
    this.context = context;
    this.draft = new MigrationDraft(target, context);
    this.wanted = draft.wanted();
  }

  public Migration migrate() {
    String storedName = context.renames().storedName(target.name());
    context.catalog().entry(storedName).ifPresentOrElse(this::migrate, () -> recreate(List.of()));
    return draft.finish(storedName, settings());
  }

  private LoadedSettings settings() {
    return requireNonNull(context.settings().get(target.name()));
  }

  private void migrate(Catalog.Entry entry) {
    Layout stored = entry.layout();
    Map<String, String> newNames = context.renames().renamedColumnsOf(target.name(), entry);
    Optional<String> breakingChange = breakingChangeFrom(stored, newNames);
    if (breakingChange.isPresent()) {
      if (draft.isIrreplaceable(stored)) {
        draft.requireAllowed(
            target.name(),
            "changes " + breakingChange.get() + ", so its stored rows would be dropped.",
            "If a column was renamed, say so under renamed.");
      }
      recreate(stored.parts());
      return;
    }
    Set<Effect> misread = new SettingEdits(draft, entry).apply(settings());
    for (Part part : stored.parts()) {
      wanted
          .part(part.role())
          .ifPresentOrElse(
              later -> alter(part, later, newNames, misread), () -> dropUnwanted(part));
    }
    wanted.parts().stream()
        .filter(part -> stored.part(part.role()).isEmpty())
        .forEach(this::create);
    compareLogic(entry);
    if (entry.isStale()) {
      draft.backfill().because(Backfill.Reason.STALE);
    }
  }

  private void compareLogic(Catalog.Entry entry) {
    String storedInput = RowTransform.inputIn(entry.layout().logic());
    String input = context.renames().presentInputName(storedInput);
    if (wanted.logic().equals(input + entry.layout().logic().substring(storedInput.length()))) {
      return;
    }
    draft
        .schema()
        .describe("recompute " + target.name() + ": its input, filter or settings changed");
    draft
        .backfill()
        .because(
            input.equals(RowTransform.inputIn(wanted.logic())) || isCombinedWithOthers(input)
                ? Backfill.Reason.LOGIC
                : Backfill.Reason.INPUT);
    List<String> inputs = target instanceof SourceTarget ? List.of(target.name()) : target.inputs();
    List<String> added = Relations.minus(inputs, entry.settings().byOwner().keySet());
    // A hub that gains an input has the keys of the others already.
    draft
        .backfill()
        .needsEveryRowOf(target instanceof HubTarget && !added.isEmpty() ? added : inputs);
  }

  private boolean isCombinedWithOthers(String input) {
    return CombinedEvents.of(target).stream()
        .flatMap(events -> events.contributors().stream())
        .anyMatch(each -> each.name().equals(input));
  }

  /** What keeps the stored tables from being altered into the wanted ones, if anything. */
  private Optional<String> breakingChangeFrom(Layout stored, Map<String, String> newNames) {
    List<String> key =
        stored.key().stream().map(column -> newNames.getOrDefault(column, column)).toList();
    // The order of a key's parts matters only to a hash.
    boolean hasSameKey =
        target instanceof HubOrLink
            ? key.equals(wanted.key())
            : Set.copyOf(key).equals(Set.copyOf(wanted.key()));
    if (stored.kind() != wanted.kind()) {
      return Optional.of("from a " + stored.kind() + " to a " + wanted.kind());
    }
    if (!hasSameKey) {
      return Optional.of("its key from " + stored.key() + " to " + wanted.key());
    }
    if (target.vaultParents().stream().anyMatch(context.recreated()::contains)) {
      return Optional.of("its hash keys with its parent's");
    }
    boolean isOtherView =
        wanted.kind() == Kind.VIEW
            && !stored.parts().get(0).columns().equals(wanted.parts().get(0).columns());
    return isOtherView ? Optional.of("its columns") : Optional.empty();
  }

  private void recreate(List<Part> stored) {
    stored.stream().filter(part -> wanted.part(part.role()).isEmpty()).forEach(this::drop);
    for (Part part : wanted.parts()) {
      stored.stream()
          .filter(former -> former.role().equals(part.role()))
          .findFirst()
          .ifPresentOrElse(former -> replace(former, part), () -> create(part));
    }
    context.recreated().add(target.name());
    draft.backfill().because(Backfill.Reason.NEW);
  }

  public static String label(Table table) {
    return table.schema().isEmpty() ? table.name() : table.schema() + "." + table.name();
  }

  private void create(Part part) {
    create(part, new CreateTable(part.table(), part.columns()));
  }

  private void replace(Part former, Part part) {
    draft.schema().describe(former, "drop " + label(former.table()));
    create(
        part,
        new Statement.ReplaceTable(former.table(), new CreateTable(part.table(), part.columns())));
  }

  private void create(Part part, Statement statement) {
    draft.schema().add(part, "create " + label(part.table()), statement);
    draft.backfill().partCreated(part);
  }

  private void drop(Part part) {
    draft.schema().add(part, "drop " + label(part.table()), new DropTable(part.table()));
  }

  private void dropUnwanted(Part part) {
    if (part.role().equals(SourceTarget.TIMELINE)
        && target instanceof SourceTarget source
        && source.source().isDelta()
        && !source.isStaged()) {
      draft.requireAllowed(
          target.name(),
          "no longer dates its changes, so the record of them would be dropped.",
          "");
    }
    drop(part);
  }

  private void alter(Part stored, Part later, Map<String, String> newNames, Set<Effect> misread) {
    if (!stored.table().equals(later.table())) {
      draft
          .schema()
          .add(
              later,
              "rename " + label(stored.table()) + " to " + label(later.table()),
              new RenameTable(stored.table(), later.table().name()));
    }
    new ColumnMigrator(draft, stored, later, misread).migrate(newNames);
  }
}
