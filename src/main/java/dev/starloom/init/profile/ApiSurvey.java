package dev.starloom.init.profile;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Api;
import dev.starloom.source.api.PagingGuesser;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.remote.Remotes;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.store.LocalFileStore;
import dev.starloom.source.store.SourceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A paged API, whose first pages stand in for it as one JSON file while it is drafted. */
public record ApiSurvey(
    RemoteUrl url, PagingGuesser guesser, PagingGuesser.Guess guess, List<FileSurvey> tables) {
  private static final int MOST_PAGES = 200;

  /** A larger answer is taken for a file, and not fetched again. */
  private static final long LARGEST_PAGE = 64 << 20;

  private record OneFile(SourceFile file) implements FileStore {
    @Override
    public List<SourceFile> list(String pattern) {
      return List.of(file);
    }

    @Override
    public Optional<String> missingFolderOf(String pattern) {
      return Optional.empty();
    }

    @Override
    public String location() {
      return file.name();
    }
  }

  public static boolean mayBePage(SourceFile file) {
    return file.size() <= LARGEST_PAGE && FormatGuesser.isJson(file);
  }

  /** Empty if the URL's answer is a file. */
  public static Optional<ApiSurvey> of(
      RemoteUrl url, Remotes remotes, ScratchDatabase scratch, Consumer<String> warnings) {
    PagingGuesser guesser = new PagingGuesser(remotes.clientOf(url), url, scratch);
    List<FileSurvey> tables =
        guesser.firstPage().map(page -> fileOf(url, page)).filter(FormatGuesser::isJson).stream()
            .flatMap(page -> FormatGuesser.tablesIn(page, scratch).stream())
            .toList();
    return guesser
        .guess(tables.stream().map(ApiSurvey::recordsOf).toList(), warnings)
        .map(guess -> new ApiSurvey(url, guesser, guess, tables));
  }

  private static String recordsOf(FileSurvey table) {
    return table.settings().getOrDefault("records", "$");
  }

  /** Named for the last part of the URL's path, as its source will be. */
  private static SourceFile fileOf(RemoteUrl url, Path pages) {
    String name = url.path().replaceAll("(\\.\\w+)?/*$|^.*/(?=[^/])", "");
    try {
      return LocalFileStore.fileAt(name.replaceAll("\\W", "_") + ".json", pages);
    } catch (IOException e) {
      throw JdbcSession.failure(e);
    }
  }

  /** Fetches the pages to draft from. */
  public FileStore pages(Consumer<String> warnings) {
    Optional.ofNullable(guess.doubt()).ifPresent(warnings);
    PagingGuesser.Sample sample = guesser.sample(guess, MOST_PAGES);
    if (!sample.isWhole()) {
      warnings.accept(
          "The columns, types and keys are those of the API's first %d pages. A run reads all."
              .formatted(MOST_PAGES));
    }
    return new OneFile(fileOf(url, sample.file()));
  }

  /** The paths of what a page has beside the paged list. */
  public List<String> outside() {
    return Stream.concat(
            tables.stream().map(ApiSurvey::recordsOf).filter(list -> !guesser.isPaged(list, guess)),
            tables.get(0).outside().stream())
        .toList();
  }

  /** The settings of {@code paging}; none for the default. */
  public Map<String, Object> paging() {
    Api.Paging paging = guess.paging();
    if (paging == null) {
      return Map.of();
    }
    Map<String, Object> stated = new LinkedHashMap<>();
    stated.put("by", paging.by().name().toLowerCase(Locale.ROOT));
    stated.put("parameter", paging.parameter());
    stated.put("next", paging.next());
    stated.put("last", paging.last());
    stated.put("first", paging.first());
    stated.put("more", paging.more());
    stated.put("total", paging.total());
    stated.values().removeIf(Objects::isNull);
    return stated;
  }
}
