package dev.starloom.plan;

import dev.starloom.load.Backfill;
import dev.starloom.load.EditGuard.Reach;
import dev.starloom.load.schema.Layout;
import dev.starloom.plan.Plan.Step;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows each edit that may remove rows down to the tables that are built on it. */
public final class EditReaches {
  /** These hold nothing that their inputs could not give again, or have guards of their own. */
  private static final Set<Layout.Kind> UNGUARDED =
      Set.of(Layout.Kind.SOURCE, Layout.Kind.VIEW, Layout.Kind.CALENDAR);

  private final Map<String, Reach> guarded = new HashMap<>();
  private final Set<String> unallowed = new HashSet<>();

  /** To allow a table's or a view's edit also allows what follows from it downstream. */
  public EditReaches(Plan plan) {
    for (Step step : plan.steps()) {
      List<String> inputs = step.target().inputs();
      Reach reach =
          step.backfill().allowsMixedLogic()
              ? Reach.NONE
              : inputs.stream().anyMatch(unallowed::contains)
                  ? Reach.UPSTREAM
                  : isEdited(step, plan) ? Reach.OWN : Reach.NONE;
      if (reach != Reach.NONE) {
        unallowed.add(step.name());
        if (!UNGUARDED.contains(step.target().layout().kind())) {
          guarded.put(step.name(), reach);
        }
      }
    }
  }

  private static boolean isEdited(Step step, Plan plan) {
    Backfill backfill = step.backfill();
    return backfill.hasChangedLogic()
        || step.migration().selectsOtherRows()
        || (backfill.isNew()
            && plan.catalog()
                .entry(step.migration().storedName())
                .filter(stored -> !stored.layout().logic().equals(step.target().layout().logic()))
                .isPresent());
  }

  Reach of(String table) {
    return guarded.getOrDefault(table, Reach.NONE);
  }

  /** Whether those who read a source, view or table must be guarded against an edit. */
  public boolean passesOnEdit(String name) {
    return unallowed.contains(name);
  }
}
