package dev.starloom.load;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a table must compute again from its whole input in this run, and why. A table that is up to
 * date has {@link #NONE}, and takes only what changed.
 *
 * @param added columns that are new, and NULL so far
 * @param restated columns whose logic changed
 * @param retracked a dimension's columns whose type of history changed
 * @param converted columns whose stored values took another type, in which some may be equal
 * @param keptOwners those restated or retracked columns whose personal values stay tied to their
 *     owner as they were, each with the columns that hold the owner's key
 * @param newParts the roles of its tables that were created in this run
 * @param addsValues whether a new column may have values in the rows that are stored
 * @param allowsMixedLogic whether the user accepts that rows which the input no longer has stay as
 *     they are
 */
public record Backfill(
    Reason reason,
    Set<String> added,
    Set<String> restated,
    Set<String> retracked,
    Set<String> converted,
    Map<String, List<String>> keptOwners,
    Set<String> newParts,
    boolean addsValues,
    boolean allowsMixedLogic) {
  public static final Backfill NONE = of(Reason.NONE);

  /** Why a table needs its whole input. */
  public enum Reason {
    NONE,
    /** It was created in this run. */
    NEW,
    /** It has new or changed columns, and the old ones mean what they did. */
    COLUMNS,
    /** An earlier partial run left it behind its inputs. */
    STALE,
    /** Its logic changed. */
    LOGIC,
    /** A source that it is built on is read in another way. */
    REREAD,
    /** It reads another input. */
    INPUT,
    /** The user asked. */
    REBUILD
  }

  public static Backfill of(Reason reason) {
    return new Backfill(
        reason,
        Set.of(),
        Set.of(),
        Set.of(),
        Set.of(),
        Map.of(),
        Set.of(),
        /* addsValues= */ false,
        /* allowsMixedLogic= */ false);
  }

  public Backfill withReason(Reason other) {
    return new Backfill(
        other,
        added,
        restated,
        retracked,
        converted,
        keptOwners,
        newParts,
        addsValues,
        allowsMixedLogic);
  }

  public Backfill keepingOwners(Map<String, List<String>> owners) {
    return new Backfill(
        reason,
        added,
        restated,
        retracked,
        converted,
        owners,
        newParts,
        addsValues,
        allowsMixedLogic);
  }

  public boolean isNeeded() {
    return reason != Reason.NONE;
  }

  public boolean isNew() {
    return reason == Reason.NEW;
  }

  /** The columns to be written anew in rows that are already stored. */
  public List<String> rewrittenAmong(Collection<String> columns) {
    return columns.stream()
        .filter(column -> added.contains(column) || restated.contains(column))
        .toList();
  }

  public boolean hasChangedLogic() {
    return reason == Reason.LOGIC || reason == Reason.REREAD || reason == Reason.INPUT;
  }
}
