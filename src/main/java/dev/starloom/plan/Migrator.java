package dev.starloom.plan;

import static dev.starloom.engine.Sql.literal;

import dev.starloom.engine.Session;
import dev.starloom.engine.Statement;
import dev.starloom.engine.Statement.AddColumn;
import dev.starloom.engine.Statement.CreateTable;
import dev.starloom.engine.Statement.DropColumn;
import dev.starloom.engine.Statement.DropTable;
import dev.starloom.engine.Statement.RenameColumn;
import dev.starloom.engine.Statement.RenameTable;
import dev.starloom.engine.Statement.RetypeColumn;
import dev.starloom.engine.Table;
import dev.starloom.load.Anchor;
import dev.starloom.load.FactTarget;
import dev.starloom.load.Field;
import dev.starloom.load.Fill;
import dev.starloom.load.Layout;
import dev.starloom.load.Layout.Kind;
import dev.starloom.load.Layout.Part;
import dev.starloom.load.Link;
import dev.starloom.load.Relations;
import dev.starloom.load.SourceTarget;
import dev.starloom.load.Target;
import dev.starloom.load.Tracked;
import dev.starloom.load.Versions;
import dev.starloom.project.Fact;
import dev.starloom.project.Place;
import dev.starloom.project.Project;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares one target with what is stored of it. Additions apply themselves; losses need consent.
 */
final class Migrator {
  private final Target target;
  private final Layout wanted;
  private final Place place;
  private final Context context;
  private final Set<String> summary = new LinkedHashSet<>();
  private final List<Statement> statements = new ArrayList<>();
  private final Set<String> newParts = new HashSet<>();
  private final Set<String> added = new HashSet<>();
  private final Set<String> restated = new HashSet<>();
  private final Set<String> retracked = new HashSet<>();
  private boolean hasOtherLogic;
  private boolean hasOtherColumns;

  /**
   * What the targets of one plan share.
   *
   * @param startedAfresh the tables that the plan creates, filled in as it is made
   */
  record Context(
      Project project,
      Session session,
      Catalog catalog,
      Renames renames,
      Consent consent,
      Set<String> startedAfresh) {}

  Migrator(Target target, Context context) {
    this.target = target;
    this.wanted = target.layout();
    this.place = context.project().placeOf(target.name());
    this.context = context;
  }

  Migration migrate() {
    String name = target.name();
    String storedName = context.renames().storedName(name);
    String formerName = storedName.equals(name) ? null : storedName;
    Catalog.Entry entry = context.catalog().entry(storedName).orElse(null);
    if (entry == null) {
      return startAfresh(null);
    }
    Layout stored = entry.layout();
    Map<String, String> newNames = context.renames().columnsOf(name, entry);
    List<String> storedKey =
        stored.key().stream().map(column -> newNames.getOrDefault(column, column)).toList();
    // The order of a key's parts matters only to a hash.
    boolean hasSameKey =
        target instanceof Anchor
            ? storedKey.equals(wanted.key())
            : Set.copyOf(storedKey).equals(Set.copyOf(wanted.key()));
    boolean hasOtherHashes = target.anchors().stream().anyMatch(context.startedAfresh()::contains);
    if (stored.kind() != wanted.kind() || !hasSameKey || hasOtherHashes) {
      if (isPrecious(stored)) {
        String change =
            hasOtherHashes
                ? "its hash keys with its parent's"
                : stored.kind() == wanted.kind()
                    ? "its key from " + stored.key() + " to " + wanted.key()
                    : "from a " + stored.kind() + " to a " + wanted.kind();
        context
            .consent()
            .require(
                name,
                place.at("key"),
                name + " changes " + change + ", so its stored rows would be dropped.",
                "If a column was renamed, say so under renamed.");
      }
      stored.parts().forEach(this::drop);
      return startAfresh(formerName);
    }
    for (Part part : stored.parts()) {
      wanted
          .part(part.role())
          .ifPresentOrElse(later -> alter(part, later, newNames), () -> dropUnwanted(part));
    }
    wanted.parts().stream()
        .filter(part -> stored.part(part.role()).isEmpty())
        .forEach(this::create);
    if (!stored.logic().equals(wanted.logic())) {
      summary.add("recompute " + name + ": its input, filter or settings changed");
      hasOtherLogic = true;
    }
    return new Migration(List.copyOf(summary), statements, fill(entry.isStale()), formerName);
  }

  private Fill fill(boolean isStale) {
    Fill.Reason reason = Fill.Reason.NONE;
    if (hasOtherLogic) {
      reason = Fill.Reason.LOGIC;
    } else if (isStale) {
      reason = Fill.Reason.STALE;
    } else if (hasOtherColumns || !newParts.isEmpty()) {
      reason = Fill.Reason.COLUMNS;
    }
    return new Fill(
        reason, added, restated, retracked, newParts, context.consent().isGiven(target.name()));
  }

  /** Whether stored rows could not simply be computed or read again. */
  private boolean isPrecious(Layout stored) {
    boolean isWholeSource =
        target instanceof SourceTarget source
            && !source.source().isDelta()
            && !source.source().isDated();
    return !stored.parts().isEmpty()
        && stored.kind() != Kind.VIEW
        && stored.kind() != Kind.CALENDAR
        && !(stored.kind() == Kind.SOURCE && isWholeSource);
  }

  private Migration startAfresh(@Nullable String formerName) {
    wanted.parts().forEach(this::create);
    context.startedAfresh().add(target.name());
    return new Migration(
        List.copyOf(summary), statements, fill(false).because(Fill.Reason.NEW), formerName);
  }

  static String label(Table table) {
    return table.schema().isEmpty() ? table.name() : table.schema() + "." + table.name();
  }

  private void say(Part part, String change) {
    if (part.role().equals(Part.MAIN) || part.role().equals(SourceTarget.TIMELINE)) {
      summary.add(change);
    }
  }

  private void create(Part part) {
    say(part, "create " + label(part.table()));
    statements.add(new CreateTable(part.table(), part.columns()));
    newParts.add(part.role());
  }

  private void drop(Part part) {
    say(part, "drop " + label(part.table()));
    statements.add(new DropTable(part.table()));
  }

  private void dropUnwanted(Part part) {
    if (part.role().equals(SourceTarget.TIMELINE)
        && target instanceof SourceTarget source
        && source.source().isDelta()
        && !source.isStaged()) {
      context
          .consent()
          .require(
              target.name(),
              place,
              target.name()
                  + " no longer dates its changes, so the record of them would be dropped.",
              "");
    }
    drop(part);
  }

  private void alter(Part stored, Part later, Map<String, String> newNames) {
    Table table = later.table();
    if (!stored.table().equals(table)) {
      say(later, "rename " + label(stored.table()) + " to " + label(table));
      statements.add(new RenameTable(stored.table(), table.name()));
    }
    Set<String> kept = new HashSet<>();
    for (Field old : stored.fields()) {
      String name = newNames.getOrDefault(old.name(), old.name());
      Field field = Field.find(later.fields(), name).orElse(null);
      if (field == null) {
        dropColumn(later, old);
        continue;
      }
      kept.add(name);
      if (!name.equals(old.name())) {
        say(later, "rename " + label(table) + "." + old.name() + " to " + name);
        statements.add(new RenameColumn(table, old.name(), name));
      }
      retype(later, old, field);
      if (later.role().equals(Part.MAIN)) {
        retrack(old, field);
        compareLogic(stored.table(), old, field);
      }
    }
    later.fields().stream()
        .filter(field -> !kept.contains(field.name()))
        .forEach(field -> addColumn(later, field));
  }

  private void addColumn(Part part, Field field) {
    say(part, "add " + label(part.table()) + "." + field.name() + " " + field.type());
    statements.add(new AddColumn(part.table(), field.column()));
    added.add(field.name());
    hasOtherColumns = true;
    if (part.role().equals(Part.MAIN) && field.logic().contains(Link.POINTS_AT)) {
      pointAtUnknown(field);
    }
  }

  private void dropColumn(Part part, Field old) {
    boolean isFactKey = old.name().equals(Fact.surrogateKeyOf(target.name()));
    if (part.role().equals(Part.MAIN) || wanted.kind() == Kind.SOURCE) {
      if (!old.tracking().equals(Field.COMPUTED) || isFactKey) {
        requireFor(
            old.name(),
            "is no longer in the project, so its stored values would be dropped.",
            "If it was renamed, say so: renamed: {new_name: " + old.name() + "}.");
      }
    }
    say(part, "drop " + label(part.table()) + "." + old.name());
    statements.add(new DropColumn(part.table(), old.name()));
    hasOtherColumns |= target instanceof Tracked || wanted.kind() == Kind.VIEW;
  }

  private void retype(Part part, Field old, Field field) {
    if (old.type().equals(field.type())) {
      return;
    }
    say(
        part,
        "change "
            + label(part.table())
            + "."
            + field.name()
            + " from "
            + old.type()
            + " to "
            + field.type());
    if (wanted.kind() == Kind.VIEW) {
      statements.add(new DropColumn(part.table(), field.name()));
      addColumn(part, field);
      return;
    }
    if (!Types.widens(old.type(), field.type()) && !field.tracking().equals(Field.COMPUTED)) {
      requireFor(
          field.name(),
          "changes from " + old.type() + " to " + field.type() + ", which may alter stored values.",
          "");
    }
    statements.add(new RetypeColumn(part.table(), field.column()));
  }

  private void retrack(Field old, Field field) {
    if (!old.tracking().equals(field.tracking())) {
      summary.add(
          "track "
              + target.name()
              + "."
              + field.name()
              + " as "
              + field.tracking()
              + ", not "
              + old.tracking());
      boolean losesHistory =
          isVersioned(old)
              ? !isVersioned(field)
              : old.tracking().equals("type3") || old.tracking().equals("type0");
      if (losesHistory && !field.name().endsWith("_sk")) {
        requireFor(
            field.name(),
            "changes from "
                + old.tracking()
                + " to "
                + field.tracking()
                + ", so its earlier values would be overwritten.",
            "");
      }
      retracked.add(field.name());
      hasOtherColumns = true;
    }
  }

  private static boolean isVersioned(Field field) {
    return field.tracking().equals("type2") || field.tracking().equals("type6");
  }

  private void compareLogic(Table storedTable, Field old, Field field) {
    String oldDimension = context.renames().presentName(dimensionOf(old));
    boolean pointsElsewhere =
        !oldDimension.equals(dimensionOf(field)) || context.startedAfresh().contains(oldDimension);
    boolean isRenamed = !old.name().equals(field.name());
    if (!pointsElsewhere && (isRenamed || withoutDimension(old).equals(withoutDimension(field)))) {
      return;
    }
    summary.add(
        "recompute "
            + target.name()
            + (wanted.kind() == Kind.VIEW
                ? ": its query changed"
                : "." + field.name() + ": its logic changed"));
    restated.add(field.name());
    hasOtherLogic = true;
    if (pointsElsewhere && !dimensionOf(field).isEmpty()) {
      pointAtUnknown(field);
    }
    boolean hasHistory =
        isVersioned(field)
            ? context.session().first(Relations.where(storedTable, "not is_current")).isPresent()
            : field.tracking().equals("type0") || field.tracking().equals("type3");
    if (hasHistory && !context.consent().isGiven(target.name())) {
      requireFor(
          field.name(),
          "is computed in a new way. Its history cannot be, so old and new results would be mixed.",
          "Add it under a new name to keep them apart.");
    }
  }

  private static String dimensionOf(Field field) {
    return field.logic().substring(withoutDimension(field).length()).replace(Link.POINTS_AT, "");
  }

  private static String withoutDimension(Field field) {
    return field.name().endsWith("_sk") ? field.logic().split(Link.POINTS_AT, 2)[0] : field.logic();
  }

  /** Rows that the fill cannot reach must not be left without a member, or with a wrong one. */
  private void pointAtUnknown(Field field) {
    if (target instanceof FactTarget fact) {
      statements.add(
          new Statement.Update(
              fact.table(), Map.of(field.name(), literal(Versions.UNKNOWN)), null, "true"));
    }
  }

  private void requireFor(String column, String loss, String otherwise) {
    if (isPrecious(wanted)) {
      String name = target.name() + "." + column;
      context.consent().require(name, place, name + " " + loss, otherwise);
    }
  }
}
