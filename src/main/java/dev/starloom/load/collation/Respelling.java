package dev.starloom.load.collation;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.DimensionTable;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.StagedBatch;
import dev.starloom.load.Target;
import dev.starloom.load.collation.Spellings.Place;
import dev.starloom.load.collation.Spellings.Sighting;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.load.vault.HubTarget;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each value of a {@link CollatedKey} one spelling throughout the warehouse, before anything
 * is loaded. That is its owner's, as soon as the owner has sent it; until then, the first one seen.
 */
public final class Respelling {
  private final LoadContext context;
  private final CollatedKey key;
  private final Spellings spellings;
  private final List<Target> targets = new ArrayList<>();
  private final Map<SourceTarget, StagedBatch> batches = new LinkedHashMap<>();

  /** What the run can do with the stored tables. */
  public interface StoredTables {
    boolean isLoaded(String name);

    boolean exists(String name);

    /** Whether a table that the run leaves out has the columns that the project gives it. */
    boolean isCurrent(String name);

    /** Brings the tables that the run loads to their new layouts now, ahead of their steps. */
    void migrate();
  }

  /** The targets are all of the project's, in load order. */
  public Respelling(
      LoadContext context, CollatedKey key, List<Target> all, Predicate<String> isLoaded) {
    this.context = context;
    this.key = key;
    this.spellings = new Spellings(context.session(), key);
    Set<String> affected = new HashSet<>();
    for (Target target : all) {
      if (!key.columnsOf(target.name()).isEmpty()
          || !Collections.disjoint(target.dependencies(), affected)) {
        affected.add(target.name());
        targets.add(target);
        if (target instanceof SourceTarget source && isLoaded.test(source.name())) {
          context
              .source(source.name())
              .stagedBatch()
              .ifPresent(batch -> batches.put(source, batch));
        }
      }
    }
  }

  /** Drops what was stored for a key that the project no longer has in this form. */
  public static void forget(Session session, String keyId) {
    session.execute(new Statement.DropTable(Spellings.tableOf(keyId)));
  }

  /** Where a key's spellings are stored. */
  public static Table tableOf(String keyId) {
    return Spellings.tableOf(keyId);
  }

  /** Respells the batches as far as their values are known, and stores nothing. */
  public void preview() {
    unfamiliarIn(sightingsInBatches())
        .map(spellings::differing)
        .ifPresent(differing -> respellBatches(differing.rows()));
  }

  /** An ordinary run, in which the stored rows have the stored spellings. */
  public void apply(StoredTables tables) {
    respell(sightingsInBatches(), tables);
  }

  /**
   * Starts from the spellings in the stored rows, which may differ: they were loaded by an earlier
   * release, or before an edit.
   *
   * @return whether they all agree now; a partial run cannot make them
   */
  public boolean start(StoredTables tables) {
    tables.migrate();
    spellings.create();
    List<Sighting> sightings = sightingsInBatches();
    boolean seesAll = true;
    for (Target target : targets) {
      if (tables.isLoaded(target.name()) ? !isNew(target) : tables.isCurrent(target.name())) {
        sightings.addAll(sightingsIn(target));
      } else {
        seesAll &= tables.isLoaded(target.name()) || !tables.exists(target.name());
      }
    }
    boolean agree = respell(sightings, tables);
    spellings.index();
    return agree && seesAll;
  }

  private boolean respell(List<Sighting> sightings, StoredTables tables) {
    CountedRows unfamiliar = unfamiliarIn(sightings).orElse(null);
    if (unfamiliar == null) {
      return true;
    }
    spellings.addNew(unfamiliar);
    CountedRows found = spellings.differing(unfamiliar);
    if (found.isEmpty()) {
      return true;
    }
    boolean isWhole =
        targets.stream()
            .map(Target::name)
            .allMatch(name -> tables.isLoaded(name) || !tables.exists(name));
    Relation differing =
        ownersRows()
            .filter(unused -> isWhole && !keepsFirstSpelling())
            .map(owner -> spellings.followOwner(found, owner))
            .orElse(found.rows());
    respellBatches(differing);
    Variants stored = spellings.variants(differing, Place.OTHER_STORED_ROW);
    if (isWhole && !stored.pairs().isEmpty()) {
      tables.migrate();
      new StoredRespelling(
              context,
              targets.stream()
                  .filter(target -> tables.isLoaded(target.name()) && !isNew(target))
                  .toList(),
              key,
              stored)
          .apply();
    }
    return isWhole || stored.pairs().isEmpty();
  }

  private Optional<CountedRows> unfamiliarIn(List<Sighting> sightings) {
    return sightings.isEmpty()
        ? Optional.empty()
        : Optional.of(spellings.unfamiliar(sightings)).filter(rows -> !rows.isEmpty());
  }

  private void respellBatches(Relation differing) {
    Variants variants = spellings.variants(differing, Place.OTHER_SOURCE);
    if (!variants.pairs().isEmpty()) {
      batches.forEach(
          (source, batch) ->
              context.replaceBatch(
                  source.name(), new BatchRespelling(context, source, key, variants).apply(batch)));
    }
  }

  private boolean isNew(Target target) {
    return context.table(target.name()).backfill().isNew();
  }

  /** What was computed from a spelling, such as a hash key, would not follow a change of it. */
  private boolean keepsFirstSpelling() {
    return targets.stream()
        .anyMatch(
            target ->
                (target instanceof HubTarget && !key.columnsOf(target.name()).isEmpty())
                    || HasTransform.of(target).stream()
                        .flatMap(RowTransform::computesFrom)
                        .anyMatch(key.copies()::contains));
  }

  /** Empty unless a spelling's absence from them means that the owner no longer has it. */
  private Optional<Sighting> ownersRows() {
    return batches.entrySet().stream()
        .filter(each -> each.getKey().name().equals(key.owner().table()))
        .filter(
            each ->
                each.getValue().isComplete()
                    || each.getKey().source().key().equals(List.of(key.owner().column())))
        .findFirst()
        .map(each -> sightingOfOwner(each.getKey(), each.getValue()));
  }

  private Sighting sightingOfOwner(SourceTarget source, StagedBatch batch) {
    Relation rows = batch.rows().rows();
    return new Sighting(
        source.source().hasDeleteEvents() ? Relations.where(rows, "not " + Markers.DELETED) : rows,
        key.owner().column(),
        Place.OWNER);
  }

  private List<Sighting> sightingsInBatches() {
    List<Sighting> sightings = new ArrayList<>();
    batches.forEach(
        (source, batch) -> {
          for (String column : key.columnsOf(source.name())) {
            Consumer<@Nullable Relation> add =
                rows ->
                    Stream.ofNullable(rows)
                        .forEach(
                            some -> sightings.add(new Sighting(some, column, Place.OTHER_SOURCE)));
            boolean isOwner = key.owner().equals(new TableColumn(source.name(), column));
            if (!batch.rows().isEmpty() && isOwner) {
              sightings.add(sightingOfOwner(source, batch));
            }
            if (!batch.rows().isEmpty() && (!isOwner || source.source().hasDeleteEvents())) {
              add.accept(batch.rows().rows());
            }
            add.accept(batch.corrected());
            if (source.source().key().contains(column)) {
              add.accept(BatchRespelling.otherKeysOf(batch));
            }
          }
        });
    return sightings;
  }

  private List<Sighting> sightingsIn(Target target) {
    List<Sighting> sightings = new ArrayList<>();
    for (String column : key.columnsOf(target.name())) {
      StoredRespelling.partsOf(target)
          .filter(part -> Field.find(part.fields(), column).isPresent())
          .forEach(
              part ->
                  sightings.add(
                      new Sighting(
                          part.table(),
                          column,
                          target instanceof HubTarget ? Place.HUB : Place.OTHER_STORED_ROW)));
      ModelInput input = target.asInput();
      boolean hasMembers =
          target instanceof DimensionTable || target.name().equals(key.owner().table());
      if (hasMembers && input.table() != null && input.key().contains(column)) {
        sightings.add(new Sighting(input.currentRows(), column, Place.PRESENT_MEMBER));
      }
    }
    return sightings;
  }
}
