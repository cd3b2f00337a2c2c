package dev.starloom.source;

import dev.starloom.error.Words;
import dev.starloom.project.spec.Api;
import dev.starloom.source.api.ApiPages;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.feed.FileLedger;
import dev.starloom.source.feed.FileMatch;
import dev.starloom.source.remote.WebClient;
import dev.starloom.source.store.FileChecksum;
import dev.starloom.source.store.FilePattern;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowTyping;
import dev.starloom.source.typing.TypedRows;
import java.util.HashMap;
import java.util.List;
import java.util.Set;

/** Reads the pages of an HTTP API as one JSON file. */
record ApiSourceReader(ReadContext context, ReadRequest request) {
  SourceBatch read(Api api, WebClient client) {
    ApiPages.Fetched fetched =
        new ApiPages(
                context,
                api,
                client,
                request.absence() == SourceBatch.Absence.MEANS_DELETED
                    ? ApiPages.Coverage.ALL_RECORDS
                    : ApiPages.Coverage.CHANGES)
            .fetch();
    TypedRows typed = fetched.records() == 0 ? TypedRows.empty(context) : type(fetched.file());
    return SourceBatch.of(context, typed, request.absence())
        .withNotes(List.of(Words.count(fetched.pages(), "page")));
  }

  private TypedRows type(SourceFile pages) {
    FileColumns columns = new FileColumns(context, ledgerFor(pages), List.of(), Set.of());
    TypedRows typed = RowTyping.type(context, FileFormats.read(context, List.of(pages), columns));
    columns.finish();
    return typed;
  }

  /**
   * The ledger keeps the fields of the last whole read. A night's few changes may lack some of
   * them, and leave it as it is.
   */
  private FileLedger ledgerFor(SourceFile pages) {
    FileLedger copy = new FileLedger(context.source(), new HashMap<>(context.state()));
    if (context.source().isDelta()
        && request.extent() == ReadRequest.Extent.CHANGES
        && copy.fileAt(pages.name()).isPresent()) {
      return copy;
    }
    FileLedger ledger = new FileLedger(context.source(), context.state());
    ledger.keepOnly(List.of());
    ledger.record(
        new FileMatch(pages, FileMatch.State.NEW, null, FileChecksum.sizeOnly(pages), "", null),
        new FilePattern(pages.name()));
    return ledger;
  }
}
