package dev.starloom.source;

import dev.starloom.source.typing.Job;
import dev.starloom.source.typing.Typed;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** What a reader adds to its typed rows. */
record Read(
    Typed typed,
    boolean isWhole,
    List<String> repeatedFiles,
    List<String> changedFiles,
    boolean isInWarehouse,
    List<String> notes,
    Runnable beforeCommit,
    Runnable afterCommit) {
  Read(Typed typed, boolean isWhole, Runnable afterCommit) {
    this(typed, isWhole, List.of(), List.of(), false, List.of(), () -> {}, afterCommit);
  }

  Read(Typed typed, boolean isWhole) {
    this(typed, isWhole, () -> {});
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
        repeatedFiles,
        changedFiles,
        typed.corrected(),
        isInWarehouse,
        Stream.concat(notes.stream(), job.instants().notes().stream()).toList(),
        new SourceMemory(Collections.unmodifiableMap(job.memory())),
        beforeCommit,
        afterCommit);
  }
}
