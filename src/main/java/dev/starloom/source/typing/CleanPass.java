package dev.starloom.source.typing;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.or;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Row;
import dev.starloom.engine.Table;
import dev.starloom.engine.Workbench;
import dev.starloom.project.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Types an input in one parallel scan, and gives up at the first thing that is wrong. */
final class CleanPass {
  private final Job job;
  private final Input input;
  private final Spellings spellings;
  private final RowRules rules;

  CleanPass(Job job, Input input, Spellings spellings) {
    this.job = job;
    this.input = input;
    this.spellings = spellings;
    this.rules = new RowRules(job, input);
  }

  /**
   * Types the usual part. Its rows stay in their file, unless a user's SQL would then run at each
   * use.
   */
  Optional<Typed> attempt(Sieve.Parts parts) {

    return job.source().deletedWhen() == null
        ? check(job.view(marked(parts.usual(), ", " + Markers.NUMBER)), parts)
        : store(parts.usual());
  }

  Optional<Typed> attempt() {
    Optional<Relation> cells = input.ifFaultless();
    if (cells.isEmpty()) {
      return Optional.empty();
    }
    String values =
        job.columns().stream()
            .map(
                each ->
                    new Conversion(job, input, each, spellings).ofUsualCell()
                        + " as "
                        + quote(each.name()))
            .collect(joining(", "));
    return store(query("select %s, %s from %s", values, Input.FILE_NO, cells.get()));
  }

  private Relation marked(Relation values, String more) {
    return query(
        "select %s%s%s from %s where %s",
        names(job.names()), rules.markerList(), more, values, rules.isWanted());
  }

  private Optional<Typed> store(Relation values) {
    Table rows;
    try {
      rows = job.store("rows", marked(values, ""));
    } catch (Failure e) {
      // The second pass finds the cause, or fails in the same way.
      return Optional.empty();
    }
    return check(rows, null);
  }

  private Optional<Typed> check(Table rows, Sieve.@Nullable Parts sifted) {
    Optional<Typed> result = ifSound(rows, sifted);
    result.ifPresentOrElse(clean -> spellings.remember(), () -> job.drop(rows));
    return result;
  }

  private Optional<Typed> ifSound(Table rows, Sieve.@Nullable Parts sifted) {
    List<String> wrong =
        new ArrayList<>(rules.breaches().stream().map(RowRules.Breach::condition).toList());
    if (sifted == null && job.source().key().isEmpty() && input.mayHoldEmptyRows()) {
      wrong.add(and(job.names().stream().map(name -> quote(name) + " is null").toList()));
    }
    new TotalRows(job, input).isLabelled().ifPresent(wrong::add);
    boolean hasNoCopies = sifted != null && (sifted.keysRise() || rules.grain().isEmpty());
    if (sifted != null && hasNoCopies && wrong.isEmpty() && job.since() == null) {
      return Optional.of(Typed.clean(rows, sifted.count(), sifted.count(), Repeats.NONE));
    }
    Copies copies = new Copies(job, rules);
    Row survey =
        job.session()
            .rows(
                query("select count(*), %s, bool_or(%s) from %s", copies.range(), or(wrong), rows))
            .get(0);
    if (survey.isTrue(3)) {
      return Optional.empty();
    }
    long read = survey.number(0);
    if (hasNoCopies || !copies.mayExist(rows, survey)) {
      return Optional.of(Typed.clean(rows, read, read, Repeats.NONE));
    }
    Table repeated = copies.repeatedKeys(rows);
    if (job.session().first(copies.conflicts(rows, repeated, rules.stored())).isPresent()
        || job.instants().collisions(job, input, repeated).isPresent()) {
      return Optional.empty();
    }
    Table editable = Workbench.isView(rows) ? job.store("rows", rows) : rows;
    Repeats repeats = copies.merge(editable, repeated);
    return Optional.of(Typed.clean(editable, read - repeats.size(), read, repeats));
  }
}
