package dev.starloom.run;

import dev.starloom.engine.Session;
import dev.starloom.error.Permit;
import dev.starloom.plan.Plan;
import dev.starloom.plan.PlanRequest;
import dev.starloom.project.spec.Schedule;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to run.
 *
 * @param asOf the run's time, for old extracts; null for the clock's
 * @param schedule the schedule that asks for the run, if one does
 * @param deployment what makes the run the first of a release, if it is
 */
public record RunOptions(
    PlanRequest planRequest,
    @Nullable AsOfTime asOf,
    Set<Flag> flags,
    @Nullable String schedule,
    @Nullable Deployment deployment) {

  public static final RunOptions ORDINARY = new RunOptions(PlanRequest.ORDINARY, null);

  /** What a run may do beyond the usual. */
  public enum Flag {
    ALLOW_DELETES,
    /** Read only a date range, and so leave the sources' new rows to another run. */
    BACKFILL,
    DROP_EXPIRED,
    /** Commit what does not depend on a failure. */
    KEEP_GOING,
    /** Compact and expire afterwards. */
    MAINTAIN,
    /** Take the selected source's rows from a file of mended rejects. */
    MEND,
    /** Read nothing, and erase people from the selected source. */
    ERASE
  }

  /** Work that comes first in a run's transaction, and so stands or falls with it. */
  @FunctionalInterface
  public interface Deployment {
    void begin(Session session, Plan plan, long runId);
  }

  public RunOptions(PlanRequest planRequest, @Nullable AsOfTime asOf) {
    this(planRequest, asOf, Set.of(), null, null);
  }

  public static RunOptions asOf(LocalDateTime time) {
    return new RunOptions(PlanRequest.ORDINARY, new AsOfTime(time, null));
  }

  public static RunOptions of(Schedule schedule) {
    PlanRequest planRequest =
        new PlanRequest(
            Set.copyOf(schedule.select()),
            Set.of(),
            schedule.full(),
            Set.of(),
            Set.copyOf(schedule.fullSources()),
            Map.of());
    return new RunOptions(planRequest, null, Set.of(), schedule.name(), null)
        .with(Flag.DROP_EXPIRED, schedule.dropExpired())
        .with(Flag.KEEP_GOING, schedule.keepGoing())
        .with(Flag.MAINTAIN, schedule.maintain());
  }

  public RunOptions withPlanRequest(PlanRequest other) {
    return new RunOptions(other, asOf, flags, schedule, deployment);
  }

  public RunOptions with(Flag flag, boolean isOn) {
    Set<Flag> all =
        Stream.of(Flag.values())
            .filter(each -> each == flag ? isOn : has(each))
            .collect(Collectors.toUnmodifiableSet());
    return new RunOptions(planRequest, asOf, all, schedule, deployment);
  }

  /** With this permitted as well. */
  public RunOptions permitting(Permit more) {
    Permit all = permit().and(more);
    return withPlanRequest(planRequest.allowing(all.allow()))
        .with(Flag.ALLOW_DELETES, all.allowDeletes());
  }

  /** With nothing permitted. */
  public RunOptions withoutPermit() {
    return withPlanRequest(planRequest.allowing(List.of()))
        .with(Flag.ALLOW_DELETES, /* isOn= */ false);
  }

  public Permit permit() {
    return new Permit(planRequest.allowed().stream().sorted().toList(), has(Flag.ALLOW_DELETES));
  }

  /** What kind of run this is, in a few words. */
  public String title() {
    if (deployment != null) {
      return "Change of release";
    }
    if (has(Flag.ERASE)) {
      return "Erasure" + listed(" from ", planRequest.selected());
    }
    if (has(Flag.MEND)) {
      return "Mended rows" + listed(" of ", planRequest.selected());
    }
    if (planRequest.range() != null) {
      return "Backfill" + listed(" of ", planRequest.selected()) + " " + planRequest.range();
    }
    if (!planRequest.rebuilt().isEmpty()) {
      return "Rebuild" + listed(" of ", planRequest.rebuilt());
    }
    return (planRequest.isFull() ? "Full load" : "Delta load")
        + listed(" of ", planRequest.selected())
        + listed(
            " with a full read of ", planRequest.isFull() ? Set.of() : planRequest.fullSources());
  }

  private static String listed(String before, Set<String> names) {
    return names.isEmpty() ? "" : before + String.join(", ", new TreeSet<>(names));
  }

  /** Whether the options say all that it does; others need a release, a file or dates too. */
  public boolean isRepeatable() {
    return deployment == null && !has(Flag.MEND) && !has(Flag.BACKFILL) && !has(Flag.ERASE);
  }

  public boolean has(Flag flag) {
    return flags.contains(flag);
  }

  /** Whether a successful run with these options leaves nothing for a run with the others to do. */
  public boolean covers(RunOptions other) {
    return asOf == null
        && other.asOf == null
        && !has(Flag.MEND)
        && !has(Flag.BACKFILL)
        && other.isRepeatable()
        && Stream.of(Flag.DROP_EXPIRED, Flag.MAINTAIN).filter(other::has).allMatch(this::has)
        && planRequest.covers(other.planRequest);
  }
}
