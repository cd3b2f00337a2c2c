package dev.starloom.plan;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Statement;
import dev.starloom.engine.Statement.CreateTable;
import dev.starloom.engine.Statement.DropTable;
import dev.starloom.engine.Statement.RenameTable;
import dev.starloom.engine.Table;
import dev.starloom.load.Anchor;
import dev.starloom.load.Fill;
import dev.starloom.load.HubTarget;
import dev.starloom.load.Layout;
import dev.starloom.load.Layout.Kind;
import dev.starloom.load.Layout.Part;
import dev.starloom.load.Relations;
import dev.starloom.load.Shape;
import dev.starloom.load.SourceTarget;
import dev.starloom.load.Target;
import dev.starloom.project.Project;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Compares one target with what is stored of it. Additions apply themselves; losses need consent.
 */
final class Migrator {
  private final Target target;
  private final Layout wanted;
  private final Context context;
  private final Draft draft;

  /**
   * What the targets of one plan share.
   *
   * @param startedAfresh the tables that the plan creates, filled in as it is made
   */
  record Context(
      Project project,
      Catalog catalog,
      Renames renames,
      Consent consent,
      Retyper retyper,
      SourceHistories histories,
      Map<String, Target> targets,
      Map<String, LoadedSettings> settings,
      Set<String> startedAfresh) {}

  Migrator(Target target, Context context) {
    this.target = target;
    this.context = context;
    this.draft = new Draft(target, context);
    this.wanted = draft.wanted;
  }

  Migration migrate() {
    String storedName = context.renames().storedName(target.name());
    context
        .catalog()
        .entry(storedName)
        .ifPresentOrElse(this::migrate, () -> startAfresh(List.of()));
    return draft.finish(storedName.equals(target.name()) ? null : storedName, settings());
  }

  private LoadedSettings settings() {
    return requireNonNull(context.settings().get(target.name()));
  }

  private void migrate(Catalog.Entry entry) {
    Layout stored = entry.layout();
    Map<String, String> newNames = context.renames().columnsOf(target.name(), entry);
    Optional<String> breach = breachWith(stored, newNames);
    if (breach.isPresent()) {
      if (draft.isPrecious(stored)) {
        draft.requireConsent(
            target.name(),
            "changes " + breach.get() + ", so its stored rows would be dropped.",
            "If a column was renamed, say so under renamed.");
      }
      startAfresh(stored.parts());
      return;
    }
    new SettingEdits(draft, entry).apply(settings());
    for (Part part : stored.parts()) {
      wanted
          .part(part.role())
          .ifPresentOrElse(later -> alter(part, later, newNames), () -> dropUnwanted(part));
    }
    wanted.parts().stream()
        .filter(part -> stored.part(part.role()).isEmpty())
        .forEach(this::create);
    compareLogic(entry);
    if (entry.isStale()) {
      draft.fillFor(Fill.Reason.STALE);
    }
  }

  private void compareLogic(Catalog.Entry entry) {
    String storedInput = Shape.inputIn(entry.layout().logic());
    String input = context.renames().presentInput(storedInput);
    if (wanted.logic().equals(input + entry.layout().logic().substring(storedInput.length()))) {
      return;
    }
    draft.summary.add("recompute " + target.name() + ": its input, filter or settings changed");
    draft.fillFor(
        input.equals(Shape.inputIn(wanted.logic())) ? Fill.Reason.LOGIC : Fill.Reason.INPUT);
    List<String> inputs = target instanceof SourceTarget ? List.of(target.name()) : target.inputs();
    List<String> added = Relations.minus(inputs, entry.settings().byOwner().keySet());
    // A hub that gains an input has the keys of the others already.
    draft.needsEveryRowOf(target instanceof HubTarget && !added.isEmpty() ? added : inputs);
  }

  /** What keeps the stored tables from being altered into the wanted ones, if anything. */
  private Optional<String> breachWith(Layout stored, Map<String, String> newNames) {
    List<String> key =
        stored.key().stream().map(column -> newNames.getOrDefault(column, column)).toList();
    // The order of a key's parts matters only to a hash.
    boolean hasSameKey =
        target instanceof Anchor
            ? key.equals(wanted.key())
            : Set.copyOf(key).equals(Set.copyOf(wanted.key()));
    if (stored.kind() != wanted.kind()) {
      return Optional.of("from a " + stored.kind() + " to a " + wanted.kind());
    }
    if (!hasSameKey) {
      return Optional.of("its key from " + stored.key() + " to " + wanted.key());
    }
    if (target.anchors().stream().anyMatch(context.startedAfresh()::contains)) {
      return Optional.of("its hash keys with its parent's");
    }
    boolean isOtherView =
        wanted.kind() == Kind.VIEW
            && !stored.parts().get(0).columns().equals(wanted.parts().get(0).columns());
    return isOtherView ? Optional.of("its columns") : Optional.empty();
  }

  private void startAfresh(List<Part> stored) {
    stored.stream().filter(part -> wanted.part(part.role()).isEmpty()).forEach(this::drop);
    for (Part part : wanted.parts()) {
      stored.stream()
          .filter(former -> former.role().equals(part.role()))
          .findFirst()
          .ifPresentOrElse(former -> replace(former, part), () -> create(part));
    }
    context.startedAfresh().add(target.name());
    draft.fillFor(Fill.Reason.NEW);
  }

  static String label(Table table) {
    return table.schema().isEmpty() ? table.name() : table.schema() + "." + table.name();
  }

  private void create(Part part) {
    create(part, new CreateTable(part.table(), part.columns()));
  }

  private void replace(Part former, Part part) {
    draft.mention(former, "drop " + label(former.table()));
    create(
        part,
        new Statement.ReplaceTable(former.table(), new CreateTable(part.table(), part.columns())));
  }

  private void create(Part part, Statement statement) {
    draft.change(part, "create " + label(part.table()), statement);
    draft.newParts.add(part.role());
    draft.fillFor(Fill.Reason.COLUMNS);
  }

  private void drop(Part part) {
    draft.change(part, "drop " + label(part.table()), new DropTable(part.table()));
  }

  private void dropUnwanted(Part part) {
    if (part.role().equals(SourceTarget.TIMELINE)
        && target instanceof SourceTarget source
        && source.source().isDelta()
        && !source.isStaged()) {
      draft.requireConsent(
          target.name(),
          "no longer dates its changes, so the record of them would be dropped.",
          "");
    }
    drop(part);
  }

  private void alter(Part stored, Part later, Map<String, String> newNames) {
    if (!stored.table().equals(later.table())) {
      draft.change(
          later,
          "rename " + label(stored.table()) + " to " + label(later.table()),
          new RenameTable(stored.table(), later.table().name()));
    }
    new ColumnMigrator(draft, stored, later).migrate(newNames);
  }
}
