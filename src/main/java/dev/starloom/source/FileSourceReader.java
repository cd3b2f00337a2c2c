package dev.starloom.source;

import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.engine.sql.WallClock;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Words;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.SourceKind;
import dev.starloom.source.feed.FeedOrder;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.feed.FileLedger;
import dev.starloom.source.feed.FileListing;
import dev.starloom.source.feed.FileMatch;
import dev.starloom.source.feed.FileMatch.State;
import dev.starloom.source.feed.FileMatcher;
import dev.starloom.source.mend.MendedRejects;
import dev.starloom.source.store.FileChecksum;
import dev.starloom.source.store.FilePattern;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowTyping;
import dev.starloom.source.typing.TypedRows;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which of a source's files to read, and reads them. */
final class FileSourceReader {
  private final ReadContext context;
  private final Source source;
  private final ReadRequest request;
  private final String glob;
  private final FileStore store;
  private final ClusterReader cluster;
  private final FileLedger ledger;

  FileSourceReader(
      ReadContext context,
      ReadRequest request,
      SourceKind.FromFiles files,
      FileStore store,
      ClusterReader cluster) {
    this.glob = files.pattern();
    this.store = store;
    this.context = context;
    this.source = context.source();
    this.request = request;
    this.cluster = cluster;
    this.ledger = new FileLedger(source, context.state());
  }

  /** {@code planned} is a listing that the plan has made, if it needed one. */
  SourceBatch read(@Nullable FileListing planned) {
    WallClock clock = context.clock();
    List<FileMatch> matches =
        planned != null
                && planned.source().equals(source)
                && planned.state().equals(request.state())
            ? planned.matches()
            : FileMatcher.match(source, ledger, store.list(glob), clock);
    if (matches.isEmpty()) {
      requireFeedWithFolder();
    }
    FilePattern pattern = new FilePattern(glob);
    boolean isRefill = request.extent() != ReadRequest.Extent.CHANGES;
    FileFormats.requireComplete(
        context, matches.stream().filter(match -> match.state() != State.SAME).toList());

    if (!source.isFeed()) {
      requireNoneEmptied(matches);
    }

    Map<String, FileMatch> byLabel = new LinkedHashMap<>();
    matches.forEach(match -> byLabel.put(ledger.record(match, pattern), match));
    if (!source.isFeed()) {
      ledger.keepOnly(byLabel.keySet());
      return read(List.copyOf(byLabel.keySet()), byLabel, FeedFiles.NONE);
    }
    ledger.recordRechecks(byLabel.keySet());
    requireKeylessRules(matches);
    List<String> order = FeedOrder.of(source, pattern, ledger, clock);
    Set<String> fresh = labelsOf(byLabel, State.NEW);
    boolean isReordered = FeedOrder.hasChanged(context.state(), order, fresh);
    if (!isRefill && !(isReordered && !source.key().isEmpty())) {
      byLabel.values().removeIf(match -> match.state() == State.SAME);
    }
    List<String> later = order.stream().dropWhile(label -> !byLabel.containsKey(label)).toList();
    FeedFiles feed =
        new FeedFiles(
            later,
            List.copyOf(fresh),
            List.copyOf(labelsOf(byLabel, State.SAME)),
            List.copyOf(labelsOf(byLabel, State.CHANGED)));
    return read(order, byLabel, feed);
  }

  /**
   * A file of no bytes is an empty one in formats without a header, but it is also what a failed
   * export leaves. Among others, it may hold too few of the rows for the guard against deletes.
   */
  private void requireNoneEmptied(List<FileMatch> matches) {
    long filled = matches.stream().filter(match -> match.content().size() > 0).count();
    if (filled == 0 || filled >= ledger.countOfFilledFiles()) {
      return;
    }
    for (FileMatch match : matches) {
      if (match.content().size() == 0 && match.state() != State.SAME) {
        throw Failure.of(
            ErrorCode.EMPTY_FILE,
            "%s is empty, so %s has fewer files with rows than it had. Get the file again, or remove it if its rows really are gone. Nothing was loaded."
                .formatted(match.file().name(), source.name()));
      }
    }
  }

  /** Only a feed may have no file, and only in a folder that is there. */
  private void requireFeedWithFolder() {
    if (!source.isFeed()) {
      throw Failure.of(
          ErrorCode.NO_FILE,
          source.name()
              + " reads "
              + RemoteUrl.withoutQuery(glob)
              + ", but there is no such file"
              + (RemoteUrl.isUrl(glob) ? "." : " in " + store.location() + "."));
    }
    // In a bucket, a folder ends with its last file.
    if (RemoteUrl.tryParse(glob).filter(RemoteUrl::isS3).isPresent()
        && ledger.hasFileUnder(new FilePattern(glob).folderName())) {
      return;
    }
    Optional<String> missing = store.missingFolderOf(glob);
    if (missing.isPresent()) {
      throw Failure.of(
          ErrorCode.NO_FOLDER,
          source.name()
              + " reads "
              + glob
              + ", but there is no folder "
              + missing.get()
              + ". Check the path"
              + (RemoteUrl.isUrl(glob) ? "" : ", and that its disk is mounted")
              + ". If no file has come yet, make the folder.");
    }
  }

  private static Set<String> labelsOf(Map<String, FileMatch> files, State state) {
    return files.entrySet().stream()
        .filter(file -> file.getValue().state() == state)
        .map(Map.Entry::getKey)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private SourceBatch read(List<String> order, Map<String, FileMatch> byLabel, FeedFiles feed) {
    List<SourceFile> files =
        order.stream()
            .flatMap(label -> Stream.ofNullable(byLabel.get(label)))
            .map(FileMatch::file)
            .toList();
    Map<String, String> labels = new HashMap<>();
    byLabel.forEach((label, match) -> labels.put(match.file().name(), label));
    ReadContext labelled = context.withFiles(labels, feed);
    // To tell an unchanged extract, this machine would have to read all of it.
    ExtractFingerprint fingerprint =
        new ExtractFingerprint(
            context, files, cluster.accepts(files) ? SkipStrategy.NONE : request.skipStrategy());
    OptionalLong unchanged = fingerprint.rowsIfSkippable();
    if (unchanged.isPresent()) {
      return SourceBatch.of(
              labelled,
              TypedRows.skipped(context, unchanged.getAsLong()),
              SourceBatch.Absence.MEANS_NOTHING)
          .withNotes(List.of(Words.count(files.size(), "unchanged file") + " not read again"));
    }
    files.forEach(file -> file.handle().prefetch());
    FileColumns columns = new FileColumns(labelled, ledger, order, Set.copyOf(feed.repeated()));
    TypedRows typed;
    boolean isInWarehouse = false;
    boolean isReadInPlace = false;
    List<String> notes;
    try {
      if (files.isEmpty()) {
        typed = TypedRows.empty(context);
      } else {
        RawRows rawRows = FileFormats.read(labelled, files, columns);
        Optional<TypedRows> there = cluster.tryRead(labelled, files, rawRows);
        isInWarehouse = there.isPresent();
        typed = there.orElseGet(() -> RowTyping.type(labelled, rawRows));
        isReadInPlace = rawRows.isReadInPlace();
      }
      notes = Stream.concat(cluster.notes().stream(), columns.finish().stream()).toList();
    } catch (Failure e) {
      // A file in motion fails in many ways, none of which is the cause.
      files.forEach(SourceFile::requireUnchanged);
      throw e;
    }
    files.forEach(SourceFile::requireUnchanged);
    fingerprint.record(typed);
    if (source.changedFile() == Source.ChangedFile.REPLACE) {
      MendedRejects.recordReplacedFiles(labelled, feed.changed(), typed);
    }
    List<SourceFile> inUse = isReadInPlace ? files : List.of();
    SourceBatch batch =
        SourceBatch.of(labelled, typed, request.absence())
            .withNotes(notes)
            .withBeforeCommit(() -> inUse.forEach(SourceFile::requireUnchanged));
    return isInWarehouse ? batch.inWarehouse() : batch;
  }

  /** Without a key, only the user can tell what a changed or repeated file means. */
  private void requireKeylessRules(List<FileMatch> matches) {
    // A copy without rows is harmless, and each content is looked at once.
    Map<FileChecksum, CopyEffect> examined = new HashMap<>();
    Function<FileMatch, CopyEffect> effect =
        copy -> examined.computeIfAbsent(copy.content(), unused -> effectOf(copy.file()));
    for (FileMatch match : matches) {
      String name = match.file().name();
      if (match.state() == State.CHANGED
          && source.key().isEmpty()
          && source.changedFile() == null) {
        throw Failure.of(
            ErrorCode.CHANGED_FILE,
            name
                + " has changed since it was loaded, and "
                + source.name()
                + " has no key to tell old rows from new. Set changed_file: replace if it replaces"
                + " the rows it had, as when lines were appended, or changed_file: add if it holds only new rows.");
      }
      if (match.possibleDuplicate() instanceof FileMatch.SameName first) {
        throw Failure.of(
            ErrorCode.CHANGED_FILE,
            "%s arrived under the same name as %s, which is loaded, and %s has no key to tell old rows from new. If it corrects that file, remove the older one and set changed_file: replace. If it holds only new rows, rename it or set changed_file: add."
                .formatted(name, first.path(), source.name()));
      }
      if (match.possibleDuplicate() instanceof FileMatch.SamePartition gone) {
        throw Failure.of(
            ErrorCode.CHANGED_FILE,
            "%s is new in the partition from which the loaded %s has gone, and %s has no key to tell old rows from new. If partitions are written again, set load: full or give it a key. If new files hold only new rows, set changed_file: add."
                .formatted(name, gone.path(), source.name()));
      }
      if (match.possibleDuplicate() instanceof FileMatch.SameContent original
          && effect.apply(match) != CopyEffect.NO_ROWS) {
        throw copied(name, original.path());
      }
      if (match.possibleDuplicate() instanceof FileMatch.OtherPartition original
          && effect.apply(match) == CopyEffect.SAME_ROWS) {
        throw copied(name, original.path());
      }
    }
  }

  private Failure copied(String name, String original) {
    return Failure.of(
        ErrorCode.COPIED_FILE,
        name
            + " has the same content as "
            + original
            + ", and "
            + source.name()
            + " has no key to tell a copy from a new delivery. Remove it, or set copied_file:"
            + " skip to pass over such files, or copied_file: add to load their rows again."
            + " Nothing was loaded.");
  }

  /** What a copy of a file would add. */
  private enum CopyEffect {
    NO_ROWS,
    ROWS_OF_ITS_FOLDER,
    SAME_ROWS
  }

  private CopyEffect effectOf(SourceFile file) {
    ReadContext apart = context.withState(new HashMap<>(context.state()));
    FileColumns columns =
        new FileColumns(apart, new FileLedger(source, apart.state()), List.of(), Set.of());
    try {
      if (RowTyping.type(apart, FileFormats.read(apart, List.of(file), columns)).rowsRead() == 0) {
        return CopyEffect.NO_ROWS;
      }
      return columns.folderValuesOf(file).isEmpty()
          ? CopyEffect.SAME_ROWS
          : CopyEffect.ROWS_OF_ITS_FOLDER;
    } catch (Failure unfit) {
      // It is a copy all the same, which is the thing to say.
      return CopyEffect.SAME_ROWS;
    }
  }
}
