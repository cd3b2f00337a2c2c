package dev.starloom.plan.migrate;

import dev.starloom.engine.sql.Markers;
import dev.starloom.load.Backfill;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.LoadedSettings;
import dev.starloom.project.RecordedSetting;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Fact;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.View;
import dev.starloom.project.yaml.Affects;
import dev.starloom.project.yaml.Effect;
import dev.starloom.project.yaml.Setting;
import dev.starloom.source.state.SourceState;
import dev.starloom.source.typing.ColumnFormats;
import dev.starloom.type.ColumnType;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Brings a target in line with edits of the settings that its layout does not show. */
record SettingEdits(MigrationDraft draft, Catalog.Entry stored) {
  /** One setting before and after; null where it is not stated. */
  private record Edit(
      String key, Effect effect, @Nullable String before, @Nullable RecordedSetting after) {
    boolean onlyStates() {
      return before == null && after != null && after.isInferred();
    }

    /** Within a setting that is a map, such as {@code renamed}, the entry's name. */
    String entryName() {
      return key.substring(key.indexOf('.') + 1);
    }
  }

  /** Gives the classes of the edits after which the target's sources give other values. */
  Set<Effect> apply(LoadedSettings present) {
    Set<Effect> misread = EnumSet.noneOf(Effect.class);
    Definition definition = draft.context().project().definition();
    stored
        .settings()
        .byOwner()
        .forEach(
            (storedOwner, before) -> {
              String owner = draft.context().renames().presentInputName(storedOwner);
              List<RecordedSetting> after = present.byOwner().get(owner);
              if (after == null) {
                return;
              }
              Source source = definition.sources().get(owner);
              List<Edit> edits = editsBetween(before, after);
              for (Edit edit : edits) {
                if (selectsOtherRows(source, edit)) {
                  draft.backfill().selectionChanged();
                }
                if (!isHarmless(source, edit, edits)
                    && (source == null || changesRows(source, edit))) {
                  draft
                      .schema()
                      .describe(
                          "recompute %s: %s%s changed"
                              .formatted(
                                  draft.target().name(),
                                  edit.key(),
                                  source == null ? "" : " of " + owner));
                  backfill(source, edit);
                  if (source != null && edit.effect().changesValues()) {
                    misread.add(edit.effect());
                  }
                }
              }
            });
    return misread;
  }

  private static List<Edit> editsBetween(
      List<RecordedSetting> before, List<RecordedSetting> after) {
    Map<String, Edit> edits = new TreeMap<>();
    before.forEach(
        old -> edits.put(old.key(), new Edit(old.key(), old.effect(), old.text(), null)));
    for (RecordedSetting value : after) {
      Edit removal = edits.remove(value.key());
      String old = removal == null ? null : removal.before();
      if (!value.text().equals(old)) {
        edits.put(value.key(), new Edit(value.key(), value.effect(), old, value));
      }
    }
    return List.copyOf(edits.values());
  }

  /** A source's own step speaks for those that read it. */
  private boolean selectsOtherRows(@Nullable Source source, Edit edit) {
    return source == null
        ? edit.effect() == Effect.RETENTION
        : draft.target().name().equals(source.name())
            && edit.effect() == Effect.SELECTION
            && !edit.onlyStates();
  }

  /** The setting is the source's, or else the target's own. */
  private boolean isHarmless(@Nullable Source source, Edit edit, List<Edit> all) {
    Class<?> owner =
        source != null
            ? Source.class
            : draft.target() instanceof FactTarget ? Fact.class : View.class;
    return Setting.at(owner, edit.key()).map(Setting::affects).stream()
        .flatMap(affects -> Arrays.stream(affects.unless()))
        .anyMatch(exemption -> applies(exemption, source, edit, all));
  }

  private boolean applies(
      Affects.Exemption exemption, @Nullable Source source, Edit edit, List<Edit> all) {
    String before = edit.before();
    RecordedSetting after = edit.after();
    return switch (exemption) {
      case IS_FEED -> source != null && source.isFeed();
      case COLUMN_ADDED_OR_DROPPED ->
          all.stream()
              .filter(other -> other.key().equals("columns." + edit.entryName()))
              .anyMatch(column -> column.before() == null || column.after() == null);
      case WAS_NOT_APPEND -> !Fact.Style.APPEND.name().equals(before);
      case NOTHING_EXPIRED -> stored.tableState().windowStart() == null;
      case LOWERED ->
          before != null
              && after != null
              && Integer.parseInt(after.text()) < Integer.parseInt(before);
    };
  }

  /** Whether what a source gave earlier would give other rows now. */
  private boolean changesRows(Source source, Edit edit) {
    SourceState state = draft.context().pastReads().stateOf(source);
    // A full source's next read corrects whatever only selects its rows.
    boolean keepsEarlierReads =
        source.isDelta()
            && (draft.target().name().equals(source.name())
                || draft.target().inputs().contains(source.name()));
    RecordedSetting after = edit.after();
    return switch (edit.effect()) {
      case NOTHING, EACH_RUN, LAYOUT, RETENTION -> false;

      case SELECTION -> keepsEarlierReads && !edit.onlyStates();
      case CHECKS ->
          keepsEarlierReads
              && ((edit.before() != null && state.hasHadRejects())
                  || (after != null && source.rejectLimit().amount().signum() > 0));
      case TYPES ->
          keepsEarlierReads
              && edit.before() != null
              // Stored as a number, 007 has lost its zeros.
              && (state.hasHadRejects()
                  || (after != null && after.text().equals(ColumnType.TEXT.toString())))
              && !source.renamed().containsValue(edit.entryName());
      case HEADINGS ->
          keepsEarlierReads
              && after != null
              && draft
                  .context()
                  .pastReads()
                  .hasIgnoredHeading(source, edit.entryName(), after.text());
      case CELLS, DATES -> !edit.onlyStates() || state.hasHadRejects();
      case NUMBERS ->
          edit.before() != null
              || after == null
              || state.hasHadRejects()
              || !ColumnFormats.hasOnlyDecimalMark(state, after.text());
      // The first dates make a timeline, which is a change of layout.
      case DATING -> edit.before() != null;
    };
  }

  private void backfill(@Nullable Source source, Edit edit) {
    if (source == null) {
      draft.backfill().because(Backfill.Reason.LOGIC);
      draft.backfill().needsEveryRowOf(draft.target().inputs());
      return;
    }
    draft.backfill().because(Backfill.Reason.REREAD);
    draft.backfill().needsEveryRowOf(List.of(source.name()));

    if (draft.target() instanceof SourceTarget
        && Set.of(Effect.DATES, Effect.DATING).contains(edit.effect())) {
      draft.backfill().columnRestated(Markers.AT);
    }
  }
}
