package dev.starloom.plan.migrate;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;

import dev.starloom.engine.Session;
import dev.starloom.load.Backfill;
import dev.starloom.load.Relations;
import dev.starloom.load.lineage.OwnerTie;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.plan.catalog.BackfillRecord;
import dev.starloom.plan.catalog.Catalog;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tells after which edits of a table its stored personal values still have their owner's key. */
public record TieEdits(Session session, Catalog catalog, Migration migration) {
  /** The migration, with those columns noted. {@code ties} are the table's after the edit. */
  public Migration keeping(Map<String, OwnerTie> ties) {
    Backfill backfill = migration.backfill();
    Map<String, List<String>> kept = new LinkedHashMap<>();
    ties.forEach(
        (column, tie) -> {
          boolean isRetracked = backfill.retracked().contains(column);
          if ((isRetracked || backfill.restated().contains(column))
              && BackfillRecord.hadTie(catalog, migration.storedName(), column, tie)
              && backfill.rewrittenAmong(tie.owner()).isEmpty()
              && (!isRetracked || survivesOtherScdType(column, tie))) {
            kept.put(column, tie.owner());
          }
        });
    return migration.withBackfill(backfill.keepingOwners(kept));
  }

  /** Each observation is given its version's value, which may be of another time and owner. */
  private boolean survivesOtherScdType(String column, OwnerTie tie) {
    Layout stored = catalog.entry(migration.storedName()).orElseThrow().layout();
    List<Field> fields = stored.part(Layout.Part.MAIN).orElseThrow().fields();
    String tracking = Field.find(fields, column).map(Field::tracking).orElse("");
    return ColumnMigrator.VERSIONED.contains(tracking)
        || (List.of("type1", "type3").contains(tracking)
            && BackfillRecord.isWhole(catalog, migration.storedName())
            && !hasChangedHands(stored.key(), tie.owner()));
  }

  private boolean hasChangedHands(List<String> key, List<String> owner) {
    return !owner.isEmpty()
        && session
            .first(
                query(
                    "select 1 as one from %s as o group by %s having count(*) > 1",
                    Relations.distinct(
                        ScdTable.observationTableOf(migration.storedName()),
                        Relations.plus(key, owner)),
                    names(key)))
            .isPresent();
  }
}
