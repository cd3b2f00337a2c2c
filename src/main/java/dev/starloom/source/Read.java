package dev.starloom.source;

import dev.starloom.engine.FeedFiles;
import dev.starloom.source.typing.Job;
import dev.starloom.source.typing.Typed;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a reader adds to its typed rows. */
record Read(
    Typed typed,
    boolean isWhole,
    FeedFiles feed,
    @Nullable Gap gap,
    boolean isInWarehouse,
    List<String> notes,
    Runnable beforeCommit,
    Runnable afterCommit) {
  Read(Typed typed, boolean isWhole, Runnable afterCommit) {
    this(typed, isWhole, FeedFiles.NONE, null, false, List.of(), () -> {}, afterCommit);
  }

  Read(Typed typed, boolean isWhole) {
    this(typed, isWhole, () -> {});
  }

  Read lacking(Optional<Gap> rows) {
    return new Read(
        typed, isWhole, feed, rows.orElse(null), isInWarehouse, notes, beforeCommit, afterCommit);
  }

  Batch asBatch(Job job) {
    return new Batch(
        typed.rows(),
        typed.rowCount(),
        typed.read(),
        isWhole && !typed.hasUnreadableKey(),
        typed.rejectedKeys(),
        typed.rejects(),
        typed.rejected(),
        feed,
        gap,
        typed.repeats(),
        isInWarehouse,
        Stream.concat(notes.stream(), job.instants().notes().stream()).toList(),
        new SourceMemory(Collections.unmodifiableMap(job.memory())),
        beforeCommit,
        afterCommit);
  }
}
