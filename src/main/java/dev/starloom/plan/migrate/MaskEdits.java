package dev.starloom.plan.migrate;

import dev.starloom.error.LocationTree;
import dev.starloom.load.schema.Field;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Source;
import dev.starloom.source.MaskSecret;
import dev.starloom.source.state.SourceState;
import dev.starloom.source.value.Masking;

/** Refuses a mask that the stored values of its column do not have. */
public record MaskEdits(
    Project project, Catalog catalog, Renames renames, DataLossGuard lossGuard) {
  public void check() {
    for (Source source : project.definition().sources().values()) {
      if (!source.mask().isEmpty()) {
        String stored = renames.storedName(source.name());
        catalog.entry(stored).ifPresent(entry -> check(source, entry, catalog.sourceState(stored)));
      }
    }
  }

  private void check(Source source, Catalog.Entry entry, SourceState state) {
    Masking masking = MaskSecret.maskingOf(project, source);
    for (String column : source.mask().keySet()) {
      String stored =
          Field.find(entry.sourceColumns(), column).isPresent()
              ? column
              : source.renamed().getOrDefault(column, column);
      String before = state.entries().get(MaskSecret.entryOf(stored));
      String now = masking.of(column).orElseThrow().fingerprint();
      if (Field.find(entry.sourceColumns(), stored).isEmpty() || now.equals(before)) {
        continue;
      }
      String name = source.name() + "." + column;
      LocationTree place = project.placeOf(source.name()).at("mask", column);
      if (before == null) {
        lossGuard.requireAllowed(
            name,
            place,
            name
                + " was loaded without a mask, so its clear text would stay in earlier versions, archives and rejects.",
            "Load a new warehouse, to have it nowhere.");
      } else {
        lossGuard.requireAllowed(
            name,
            place,
            name
                + " was masked in another way or with another secret, so new values would not match the stored ones.",
            "Put back that mask, and its mask_secret or " + MaskSecret.fileOf(project) + ".");
      }
    }
  }
}
