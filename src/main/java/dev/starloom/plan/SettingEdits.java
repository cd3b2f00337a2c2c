package dev.starloom.plan;

import dev.starloom.engine.Markers;
import dev.starloom.load.Fill;
import dev.starloom.load.SourceTarget;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Definition;
import dev.starloom.project.Effect;
import dev.starloom.project.Fact;
import dev.starloom.project.SettingValue;
import dev.starloom.project.Source;
import dev.starloom.source.SourceMemory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Brings a target in line with edits of the settings that its layout does not show. */
record SettingEdits(Draft draft, Catalog.Entry stored) {
  /** One setting before and after; null where it is not stated. */
  private record Edit(
      String key, Effect effect, @Nullable String before, @Nullable SettingValue after) {
    boolean onlyStates() {
      return before == null && after != null && after.isInferred();
    }
  }

  void apply(LoadedSettings present) {
    Definition definition = draft.context.project().definition();
    stored
        .settings()
        .byOwner()
        .forEach(
            (storedOwner, before) -> {
              String owner = draft.context.renames().presentInput(storedOwner);
              List<SettingValue> after = present.byOwner().get(owner);
              if (after == null) {
                return;
              }
              Source source = definition.sources().get(owner);
              for (Edit edit : editsBetween(before, after)) {
                if (source == null ? keepsMoreRows(edit) : changesRows(source, edit)) {
                  draft.summary.add(
                      "recompute %s: %s%s changed"
                          .formatted(
                              draft.target.name(),
                              edit.key(),
                              source == null ? "" : " of " + owner));
                  refill(source, edit);
                }
              }
            });
  }

  private static List<Edit> editsBetween(List<SettingValue> before, List<SettingValue> after) {
    Map<String, Edit> edits = new TreeMap<>();
    before.forEach(
        old -> edits.put(old.key(), new Edit(old.key(), old.effect(), old.text(), null)));
    for (SettingValue value : after) {
      Edit removal = edits.remove(value.key());
      String old = removal == null ? null : removal.before();
      if (!value.text().equals(old)) {
        edits.put(value.key(), new Edit(value.key(), value.effect(), old, value));
      }
    }
    return List.copyOf(edits.values());
  }

  /** Whether a table may now have to hold rows or corrections that it passed over. */
  private boolean keepsMoreRows(Edit edit) {
    String before = edit.before();
    SettingValue after = edit.after();
    if (edit.key().equals("style")) {
      return Fact.Style.APPEND.name().equals(before);
    }
    if (edit.key().startsWith("window.")) {
      boolean isShorter =
          edit.key().equals("window.keep")
              && before != null
              && after != null
              && Integer.parseInt(after.text()) < Integer.parseInt(before);
      return stored.marks().keptFrom() != null && !isShorter;
    }
    return true;
  }

  /** Whether what a source gave earlier would give other rows now. */
  private boolean changesRows(Source source, Edit edit) {
    SourceMemory memory = draft.context.histories().memoryOf(source);
    // A full source's next read corrects whatever only selects its rows.
    boolean keepsEarlierReads =
        source.isDelta()
            && (draft.target.name().equals(source.name())
                || draft.target.inputs().contains(source.name()));
    SettingValue after = edit.after();
    return switch (edit.effect()) {
      case NOTHING, EACH_RUN, LAYOUT, RETENTION -> false;
      // A feed's ledger follows its files wherever they go.
      case SELECTION ->
          keepsEarlierReads
              && !edit.onlyStates()
              && !(source.isFeed() && edit.key().equals("file"));
      case CHECKS ->
          keepsEarlierReads
              && ((edit.before() != null && memory.hasHadRejects())
                  || (after != null && source.rejectLimit().amount().signum() > 0));
      case TYPES ->
          keepsEarlierReads
              && edit.before() != null
              // Stored as a number, 007 has lost its zeros.
              && (memory.hasHadRejects()
                  || (after != null && after.text().equals(ColumnType.TEXT.toString())))
              && source.renamed().values().stream()
                  .noneMatch(former -> edit.key().endsWith("." + former));
      case HEADINGS ->
          keepsEarlierReads
              && after != null
              && draft
                  .context
                  .histories()
                  .hasPassedOver(source, edit.key().substring("renamed.".length()), after.text());
      case CELLS, DATES -> !edit.onlyStates() || memory.hasHadRejects();
      case NUMBERS ->
          edit.before() != null
              || after == null
              || memory.hasHadRejects()
              || !memory.hasOnlyDecimalMark(after.text());
      // The first dates make a timeline, which is a change of layout.
      case DATING -> edit.before() != null;
    };
  }

  private void refill(@Nullable Source source, Edit edit) {
    if (source == null) {
      draft.fillFor(Fill.Reason.LOGIC);
      draft.needsEveryRowOf(draft.target.inputs());
      return;
    }
    draft.fillFor(Fill.Reason.REREAD);
    draft.needsEveryRowOf(List.of(source.name()));
    if (edit.effect().changesValues()) {
      draft.misread.add(edit.effect());
    }
    if (draft.target instanceof SourceTarget
        && Set.of(Effect.DATES, Effect.DATING).contains(edit.effect())) {
      draft.restated.add(Markers.AT);
    }
  }
}
