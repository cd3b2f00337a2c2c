package dev.starloom.source.typing;

import static dev.starloom.engine.Query.query;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Table;
import dev.starloom.engine.Workbench;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Types an input that a {@link Sieve} has parted. Where it can, it judges each part alone, so that
 * a few odd rows do not have all the usual ones copied into a table.
 */
record SiftedPass(Job job, Input input, Spellings spellings, Sieve.Parts parts) {
  Typed run() {
    CleanPass clean = new CleanPass(job, input, spellings);
    RejectingPass rejecting = new RejectingPass(job, input);
    if (!parts.hasOthers()) {
      return clean.attempt(parts).orElseGet(() -> rejecting.run(oddCells()));
    }
    OddCells odd = oddCells();
    // Odd cells that overturn a spelling void what the sieve made of the rest.
    Typed usual = odd.sifted() == null ? null : clean.attempt(parts).orElse(null);
    if (usual != null) {
      Optional<Typed> others = rejecting.runBeside(usual.rows(), odd);
      if (others.isPresent()) {
        return united(usual, others.get());
      }
      job.drop(usual.rows());
    }
    return rejecting.run(odd);
  }

  private OddCells oddCells() {
    return OddCells.find(job, input, spellings, parts);
  }

  private Typed united(Typed usual, Typed others) {
    return new Typed(
        others.rowCount() == 0 ? usual.rows() : union(usual.rows(), others.rows()),
        usual.rowCount() + others.rowCount(),
        usual.read() + others.read(),
        others.rejectedKeys(),
        others.rejects(),
        others.rejected(),
        others.hasUnreadableKey(),
        usual
            .repeats()
            .plus(
                others.repeats(),
                unionOfAny(usual.repeats().corrected(), others.repeats().corrected())));
  }

  private @Nullable Table unionOfAny(@Nullable Table usual, @Nullable Table others) {
    if (usual == null || others == null) {
      return usual == null ? others : usual;
    }
    return union(usual, others);
  }

  private Table union(Table usual, Table others) {
    if (!Workbench.isView(usual)) {
      job.session().execute("insert into " + usual + " from " + others);
      return usual;
    }
    Table numbered =
        job.store(
            "others",
            query(
                "select *, %s + row_number() over () as %s from %s",
                parts.count(), Markers.NUMBER, others));
    return job.view(query("from %s union all from %s", Workbench.numbered(usual), numbered));
  }
}
