package dev.starloom.plan;

import static java.util.stream.Collectors.joining;

import dev.starloom.engine.WarehouseSession;
import dev.starloom.error.Blame;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.schema.Field;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Source;
import dev.starloom.source.SourceReader;
import dev.starloom.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Plans a run that keeps going past schema drift. A database's table that has changed its columns,
 * so that the project no longer fits it, is planned as it was and fails like one that is down.
 *
 * @param planner plans with what the reader says of the sources at the time
 */
public record SourceDrift(
    Project project, WarehouseSession session, SourceReader reader, Supplier<Plan> planner) {

  /** A plan that is not refused; fails if anything but drift stands in the way. */
  public Plan planAround() {
    try {
      return acceptedPlan();
    } catch (Failure refusal) {
      List<Source> drifted = refusal.blame() == Blame.PROJECT ? driftedSources() : List.of();
      drifted.forEach(source -> reader.failReadsOf(source, failureOf(source, refusal)));
      if (drifted.isEmpty() || faultOfPlan().isPresent()) {
        throw refusal;
      }
      // One at a time: a table that only gained a column is to be loaded.
      for (Source source : drifted) {
        reader.resumeReadsOf(source);
        faultOfPlan().ifPresent(fault -> reader.failReadsOf(source, failureOf(source, fault)));
      }
      return acceptedPlan();
    }
  }

  private Plan acceptedPlan() {
    Plan plan = planner.get();
    plan.throwIfRefused();
    return plan;
  }

  private Optional<Failure> faultOfPlan() {
    try {
      acceptedPlan();
      return Optional.empty();
    } catch (Failure fault) {
      session.cancellation().check();
      return Optional.of(fault);
    }
  }

  /** Declared columns do not drift; a source that lacks one fails as it is read. */
  private List<Source> driftedSources() {
    Catalog catalog = Catalog.read(session, StoredFormat.VERSION);
    return project.definition().sources().values().stream()
        .filter(source -> source.columns().isEmpty())
        .filter(
            source ->
                catalog
                    .entry(source.name())
                    .map(entry -> Field.columnsOf(entry.sourceColumns()))
                    .filter(stored -> !stored.isEmpty() && differsFrom(stored, source))
                    .isPresent())
        .toList();
  }

  private boolean differsFrom(List<Column> stored, Source source) {
    try {
      return !reader.columnsOf(source).equals(stored);
    } catch (Failure unfit) {
      return unfit.blame() == Blame.PROJECT;
    }
  }

  private static Failure failureOf(Source source, Failure fault) {
    return Failure.of(
        ErrorCode.COLUMNS_CHANGED,
        source.name()
            + " has other columns than when it was last loaded, so it was left out:\n"
            + fault.problems().stream()
                .map(
                    problem ->
                        (problem.location() == null ? "" : problem.location() + "  ")
                            + problem.message().replace(" Nothing was changed.", ""))
                .collect(joining("\n")));
  }
}
