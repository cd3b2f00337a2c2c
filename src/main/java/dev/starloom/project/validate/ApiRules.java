package dev.starloom.project.validate;

import dev.starloom.error.Findings;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Api;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Source;
import dev.starloom.project.yaml.Setting;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** The rules for a source that reads an HTTP API. */
final class ApiRules {
  /** A source's settings that mean nothing for pages of JSON. */
  private static final Set<String> NOT_FOR_APIS =
      Set.of(
          "format",
          "positions",
          "trust_positions",
          "sheet",
          "range",
          "header",
          "title_rows",
          "delimiter",
          "quote",
          "escape",
          "open_ended",
          "encoding",
          "table",
          "query",
          "procedure",
          "log",
          "changed_at_in_name");

  private ApiRules() {}

  static void check(Source source, Api api, Findings findings, Definition definition) {
    for (Setting setting : Setting.writtenIn(Source.class)) {
      findings.require(
          !NOT_FOR_APIS.contains(setting.key()) || !setting.isStatedIn(source),
          setting.key(),
          "reads an API's JSON, so it has no " + setting.key() + ".");
    }
    findings.require(
        !source.columns().isEmpty(), "api", "needs columns, such as {id: int, name: text}.");
    Findings inApi = findings.within("api");
    if (inApi.require(
        RemoteUrl.tryParse(api.url()).filter(RemoteUrl::isHttp).isPresent(),
        "url",
        "needs a url such as https://host/path.")) {
      RemoteRules.checkUse(api.url(), "url", inApi, definition);
    }
    inApi.require(
        api.watermark() == null || source.cursor() != null,
        "watermark",
        "needs a cursor: the column whose highest value is the watermark.");
    inApi.require(
        api.watermarkFormat() == null || api.watermark() != null,
        "watermark_format",
        "has a watermark_format but no watermark.");
    check(api.pagingInForce(), inApi.within("paging"));
  }

  private static void check(Api.Paging paging, Findings findings) {
    String pages = "pages by " + paging.by().name().toLowerCase(Locale.ROOT) + ", so it ";
    Set<String> own =
        switch (paging.by()) {
          case LINK -> Set.of("by", "next", "more", "total", "end_text");
          case CURSOR -> Set.of("by", "parameter", "next", "last", "more", "total", "end_text");
          case OFFSET, PAGE -> Set.of("by", "parameter", "first", "more", "total", "end_text");
          case NONE -> Set.of("by", "total", "end_text");
        };
    for (Setting setting : Setting.writtenIn(Api.Paging.class)) {
      findings.require(
          own.contains(setting.key()) || !setting.isStatedIn(paging),
          setting.key(),
          pages + "has no " + setting.key() + ".");
    }
    findings.require(
        !own.contains("parameter") || paging.parameter() != null,
        "by",
        pages + "needs the name of the query parameter, as parameter.");
    findings.require(
        paging.by() != Api.By.CURSOR || (paging.next() == null) != (paging.last() == null),
        "by",
        pages + "needs either next or last to find the cursor.");
    findings.require(
        paging.by() != Api.By.PAGE || paging.first() != null,
        "by",
        pages + "needs the first page's number: first: 0 or first: 1.");
    findings.require(
        Objects.requireNonNullElse(paging.first(), 0) >= 0, "first", "needs 0 or more as first.");
  }
}
