package dev.starloom.plan.migrate;

import dev.starloom.error.LocationTree;
import dev.starloom.load.Relations;
import dev.starloom.load.schema.Field;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Source;
import dev.starloom.source.MaskSecret;
import dev.starloom.source.state.SourceState;
import dev.starloom.source.value.Masking;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Refuses a mask that the stored values of its column do not have. */
public record MaskEdits(
    Project project, Catalog catalog, Renames renames, DataLossGuard lossGuard) {
  private static final String EDITED = "masks_edited";

  /** The columns whose mask was added or changed after they were loaded, or taken off a key. */
  public static List<String> editedIn(SourceState state) {
    return SourceState.split(state.entries().getOrDefault(EDITED, ""));
  }

  /** A source's state after a read, with those columns noted. */
  public static SourceState noted(
      Catalog before, String storedName, Source source, SourceState read) {
    SourceState stored = before.sourceState(storedName);
    List<Field> fields =
        before.entry(storedName).map(Catalog.Entry::sourceColumns).orElse(List.of());
    Set<String> edited = new TreeSet<>(editedIn(stored));
    source
        .renamed()
        .forEach(
            (column, former) -> {
              if (storedNameOf(column, source, fields).equals(former) && edited.remove(former)) {
                edited.add(column);
              }
            });
    for (String column : watchedIn(source)) {
      String former = storedNameOf(column, source, fields);
      if (Field.find(fields, former).isPresent()
          && !Objects.equals(
              read.entries().get(MaskSecret.entryOf(column)),
              stored.entries().get(MaskSecret.entryOf(former)))) {
        edited.add(column);
      }
    }
    if (edited.isEmpty()) {
      return read;
    }
    Map<String, String> entries = new TreeMap<>(read.entries());
    entries.put(EDITED, SourceState.join(edited));
    return new SourceState(entries);
  }

  /** A key that loses its mask no longer finds its stored rows either. */
  private static List<String> watchedIn(Source source) {
    return Relations.plus(source.mask().keySet(), source.key());
  }

  private static String storedNameOf(String column, Source source, List<Field> stored) {
    return Field.find(stored, column).isPresent()
        ? column
        : source.renamed().getOrDefault(column, column);
  }

  public void check() {
    for (Source source : project.definition().sources().values()) {
      String stored = renames.storedName(source.name());
      catalog.entry(stored).ifPresent(entry -> check(source, entry, catalog.sourceState(stored)));
    }
  }

  private void check(Source source, Catalog.Entry entry, SourceState state) {
    Masking masking = MaskSecret.maskingOf(project, source);
    for (String column : watchedIn(source)) {
      String stored = storedNameOf(column, source, entry.sourceColumns());
      String before = state.entries().get(MaskSecret.entryOf(stored));
      String now = masking.of(column).map(Masking.ColumnMask::fingerprint).orElse(null);
      if (Field.find(entry.sourceColumns(), stored).isEmpty() || Objects.equals(now, before)) {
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
