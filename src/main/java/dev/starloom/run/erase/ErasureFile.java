package dev.starloom.run.erase;

import static java.util.stream.Collectors.joining;

import dev.starloom.engine.WarehouseSession;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.erase.ErasedKey;
import dev.starloom.load.erase.ErasedKeys;
import dev.starloom.project.LocalState;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Definition;
import dev.starloom.source.state.SourceState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A copy of the erased keys beside the project. A restore puts an older list into the warehouse, by
 * whatever tool, and this one says what that lacks.
 */
public record ErasureFile(Path path) {
  public static ErasureFile of(Project project) {
    return new ErasureFile(
        LocalState.file(project.folder(), "erased-keys", project.origin().environment()));
  }

  /** Gives the warehouse the keys that only this file has, and the file those of the warehouse. */
  public ErasedKeys exchangeWith(WarehouseSession session, Definition definition) {
    ErasedKeys erased = ErasedKeys.read(session, definition);
    exchangeWith(session, erased);
    return erased;
  }

  /** The same, for the warehouse's keys as they were just read. */
  public void exchangeWith(WarehouseSession session, ErasedKeys erased) {
    if (erased.definition().hasPersonalData()) {
      Set<ErasedKey> own = read();
      if (erased.addMissing(own)) {
        erased.commit(session);
      }
      if (!own.equals(erased.all())) {
        write(erased.all());
      }
    }
  }

  private Set<ErasedKey> read() {
    try {
      Set<ErasedKey> keys = new LinkedHashSet<>();
      for (String line : Files.exists(path) ? Files.readAllLines(path) : List.<String>of()) {
        List<String> parts = SourceState.split(line.strip());
        int width = parts.size() / 2;
        if (parts.size() % 2 == 1 && width > 0) {
          keys.add(
              new ErasedKey(
                  parts.get(0),
                  parts.subList(1, 1 + width),
                  parts.subList(1 + width, parts.size())));
        } else if (!parts.isEmpty()) {
          throw new IOException("a line is not a source, its key's columns and their values");
        }
      }
      return keys;
    } catch (IOException | IllegalArgumentException e) {
      throw Failure.of(
              ErrorCode.UNREADABLE,
              "Cannot read the erased keys in "
                  + path
                  + ": "
                  + e.getMessage()
                  + ". Nothing was changed.")
          .causedBy(e);
    }
  }

  public void write(Collection<ErasedKey> keys) {
    LocalState.write(
        path,
        keys.stream()
            .map(
                key ->
                    Stream.of(List.of(key.source()), key.columns(), key.values())
                        .flatMap(List::stream)
                        .toList())
            .map(parts -> SourceState.join(parts) + "\n")
            .collect(joining()));
  }
}
