package dev.starloom.source;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.FileScanner;
import dev.starloom.engine.Warehouse;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Words;
import dev.starloom.project.Project;
import dev.starloom.source.cluster.ClusterReadable;
import dev.starloom.source.cluster.ClusterTyping;
import dev.starloom.source.cluster.PortableConditions;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.TypedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Offers one read's files to the warehouse's cluster, if it has one and they are large. */
final class ClusterReader {
  private final Project project;
  private final @Nullable Warehouse warehouse;
  private final List<String> notes = new ArrayList<>();

  ClusterReader(Project project, @Nullable Warehouse warehouse) {
    this.project = project;
    this.warehouse = warehouse;
  }

  /** Who read large files, and why. */
  List<String> notes() {
    return List.copyOf(notes);
  }

  /** Whether the files are large, and the warehouse has a cluster that might read them. */
  boolean accepts(List<SourceFile> files) {
    return warehouse != null
        && warehouse.fileScanner().isPresent()
        && files.stream().mapToLong(SourceFile::size).sum() > project.cluster().readAboveBytes();
  }

  /** The typed rows, in the warehouse; empty if they are to be read on this machine. */
  Optional<TypedRows> tryRead(ReadContext context, List<SourceFile> files, RawRows rawRows) {
    if (!accepts(files)) {
      return Optional.empty();
    }
    if (!context.masking().isNone()) {
      return declined("the secret of a mask stays on this machine");
    }
    Warehouse target = requireNonNull(warehouse);
    if (!(rawRows instanceof ClusterReadable readable)) {
      return declined("it reads only CSV, JSON Lines and Parquet");
    }
    Optional<String> whyNot =
        whyNotShared(files, target.fileScanner().orElseThrow())
            .or(() -> PortableConditions.whyNot(context.source(), context.columns()))
            .or(readable::whyNotOnCluster)
            .or(() -> whyNotForFolders(rawRows));
    if (whyNot.isPresent()) {
      return declined(whyNot.get());
    }
    Map<String, String> before = Map.copyOf(context.state());
    // The warehouse has one session, which other sources' reads use too.
    synchronized (target) {
      try {
        ClusterTyping.Outcome outcome = new ClusterTyping(context, rawRows, target).run(readable);
        long lines = outcome.linesFetched();
        notes.add(
            "read by the cluster" + (lines == 0 ? "" : ", but for " + Words.count(lines, "line")));
        return Optional.of(outcome.typed());
      } catch (Failure e) {
        target.session().cancellation().check();
        if (e.is(ErrorCode.CONNECTION_LOST)) {
          throw e;
        }
        // If the file is at fault, this machine's reader names the place and the cause.
        context.state().clear();
        context.state().putAll(before);
        return declined(e.problems().get(0).message().lines().findFirst().orElse(""));
      }
    }
  }

  private Optional<TypedRows> declined(String why) {
    notes.add("not read by the cluster: " + project.secrets().hide(why));
    return Optional.empty();
  }

  private static Optional<String> whyNotForFolders(RawRows rawRows) {
    return rawRows.folderValues().stream()
        .filter(values -> !values.isEmpty())
        .findFirst()
        .map(values -> "a column comes from the names of folders");
  }

  private static Optional<String> whyNotShared(List<SourceFile> files, FileScanner scanner) {
    return files.stream()
        .filter(
            file ->
                file.handle().isRemote()
                    || file.isInArchive()
                    || !scanner.canRead(file.handle().localPath()))
        .findFirst()
        .map(file -> file.name() + " is not under cluster.shared_folder");
  }
}
