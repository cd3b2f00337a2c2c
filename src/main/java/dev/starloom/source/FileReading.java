package dev.starloom.source;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.Failure;
import dev.starloom.project.Source;
import dev.starloom.project.Words;
import dev.starloom.source.file.FileFinder;
import dev.starloom.source.file.FileFormat;
import dev.starloom.source.file.FileLedger;
import dev.starloom.source.file.FileLedger.State;
import dev.starloom.source.file.KnownExtract;
import dev.starloom.source.file.LineEnds;
import dev.starloom.source.file.SourceFile;
import dev.starloom.source.typing.Input;
import dev.starloom.source.typing.Job;
import dev.starloom.source.typing.Typed;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Decides which of a source's files to read, and reads them. */
final class FileReading {
  private FileReading() {}

  static Read read(Job job, Path folder, ReadRequest request, ClusterReading cluster) {
    Source source = job.source();
    String pattern = requireNonNull(source.file());
    List<SourceFile> found = FileFinder.find(folder, pattern);
    if (found.isEmpty() && !source.isFeed()) {
      throw Failure.ofWork(
          "NO_FILE",
          source.name() + " reads " + pattern + ", but there is no such file in " + folder + ".");
    }
    FileLedger ledger = new FileLedger(source, job.memory());
    boolean skipsKnown = source.isFeed() && request.extent() == ReadRequest.Extent.CHANGES;
    List<SourceFile> files = new ArrayList<>();
    List<String> repeated = new ArrayList<>();
    List<String> changed = new ArrayList<>();
    Map<SourceFile, State> states = new LinkedHashMap<>();
    for (SourceFile file : found) {
      State state = source.isFeed() ? ledger.stateOf(file) : State.NEW;
      if (state == State.CHANGED) {
        requireRuleForChange(source, file);
        changed.add(file.name());
      }
      if (state != State.SAME || !skipsKnown) {
        files.add(file);
        if (state == State.SAME) {
          repeated.add(file.name());
        }
      }
      states.put(file, state);
    }
    new LineEnds(source, job.memory()).check(files);
    states.forEach(ledger::note);
    if (!source.isFeed()) {
      ledger.keepOnly(found);
    }
    // To tell an unchanged extract, this machine would have to read all of it.
    ReadRequest.Taker taker = cluster.isFor(files) ? null : request.taker();
    KnownExtract extract =
        new KnownExtract(job, files, taker == null ? null : taker.name() + " " + taker.zone());
    OptionalLong unchanged =
        taker != null && taker.isUpToDate() ? extract.rowsIfUnchanged() : OptionalLong.empty();
    if (unchanged.isPresent()) {
      Typed none =
          new Typed(Typed.none(job).rows(), 0, unchanged.getAsLong(), null, null, 0, false, null);
      return new Read(
          none,
          false,
          List.of(),
          List.of(),
          false,
          List.of(Words.count(files.size(), "unchanged file") + " not read again"),
          () -> {},
          () -> {});
    }
    Typed typed;
    boolean isInWarehouse = false;
    try {
      if (files.isEmpty()) {
        typed = Typed.none(job);
      } else {
        Input input = FileFormat.open(job, files);
        Optional<Typed> there = cluster.attempt(job, files, input, request.isReadOnce());
        isInWarehouse = there.isPresent();
        typed = there.orElseGet(() -> Typed.of(job, input));
      }
    } catch (Failure e) {
      // A file in motion fails in many ways, none of which is the cause.
      files.forEach(FileLedger::requireUnchanged);
      throw e;
    }
    files.forEach(FileLedger::requireUnchanged);
    extract.note(typed);
    List<SourceFile> inUse = isInWarehouse && request.isReadOnce() ? files : List.of();
    return new Read(
        typed,
        request.isWhole(),
        repeated,
        changed,
        isInWarehouse,
        cluster.notes(),
        () -> inUse.forEach(FileLedger::requireUnchanged),
        () -> {});
  }

  private static void requireRuleForChange(Source source, SourceFile file) {
    if (source.key().isEmpty() && source.changedFile() == null) {
      throw Failure.ofWork(
          "CHANGED_FILE",
          file.name()
              + " has changed since it was loaded, and "
              + source.name()
              + " has no key to tell old rows from new. Set changed_file: replace if it replaces"
              + " the rows it had, as when lines were appended, or changed_file: add if it holds only new rows.");
    }
  }
}
