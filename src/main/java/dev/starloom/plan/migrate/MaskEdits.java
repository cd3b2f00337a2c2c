package dev.starloom.plan.migrate;

import dev.starloom.error.LocationTree;
import dev.starloom.load.schema.Field;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Source;
import dev.starloom.source.MaskSecret;
import dev.starloom.source.state.SourceState;
import dev.starloom.source.value.Masking;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Refuses a mask that the stored values of its column do not have. */
public record MaskEdits(
    Project project, Catalog catalog, Renames renames, DataLossGuard lossGuard) {
  private static final String EDITED = "masks_edited";

  /** The columns whose mask was added or changed after they were loaded. */
  public static List<String> editedIn(SourceState state) {
    return SourceState.split(state.entries().getOrDefault(EDITED, ""));
  }

  /** A source's state after a read, with those columns noted. */
  public static SourceState noted(Catalog before, String source, SourceState read) {
    SourceState stored = before.sourceState(source);
    Set<String> edited = new TreeSet<>(editedIn(stored));
    for (Field column : before.entry(source).map(Catalog.Entry::sourceColumns).orElse(List.of())) {
      String entry = MaskSecret.entryOf(column.name());
      String mask = read.entries().get(entry);
      if (mask != null && !mask.equals(stored.entries().get(entry))) {
        edited.add(column.name());
      }
    }
    if (edited.isEmpty()) {
      return read;
    }
    Map<String, String> entries = new TreeMap<>(read.entries());
    entries.put(EDITED, SourceState.join(edited));
    return new SourceState(entries);
  }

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
