package dev.starloom.web;

import static dev.starloom.web.Route.Need.OPERATOR;

import dev.starloom.cube.Cubes;
import dev.starloom.cube.Deadline;
import dev.starloom.project.Pivot;
import dev.starloom.project.Report;
import dev.starloom.report.OpenedPivot;
import dev.starloom.report.PivotQuery;
import dev.starloom.report.ReportEditor;
import dev.starloom.report.ReportPart;
import dev.starloom.schedule.Service;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Saves, edits and deletes reports. */
final class ReportEditsApi {
  private static final String REPORT = "/api/reports/{name}";

  private final Cubes cubes;
  private final Duration timeout;
  private final ReportEditor editor;

  /** A new report of one pivot. */
  record Saving(
      @Nullable String title,
      @Nullable Pivot pivot,
      Report.@Nullable Show show,
      @Nullable Boolean table) {}

  ReportEditsApi(Service service, Cubes cubes, Duration timeout) {
    this.cubes = cubes;
    this.timeout = timeout;
    this.editor =
        new ReportEditor(
            service::project,
            () -> {
              service.reload();
              return service.projectProblems();
            });
  }

  List<Route> routes() {
    return List.of(
        Route.post("/api/reports", OPERATOR, this::create),
        Route.get(REPORT + "/draft", OPERATOR, call -> editor.draftOf(nameIn(call))),
        Route.get(REPORT + "/parts/{id}", OPERATOR, this::open),
        new Route(HandlerType.PUT, REPORT, OPERATOR, this::edit),
        new Route(HandlerType.DELETE, REPORT, OPERATOR, this::delete));
  }

  private static String nameIn(Call call) {
    return call.context().pathParam("name");
  }

  private Object create(Call call) throws IOException {
    Saving saving = call.body(Saving.class);
    Pivot pivot = Call.required(saving.pivot(), "pivot");
    check(call, pivot);
    String name =
        editor.create(
            Call.required(saving.title(), "title"),
            new ReportPart(null, null, pivot, saving.show(), saving.table(), null));
    call.context().status(HttpStatus.CREATED);
    return Map.of("name", name);
  }

  private OpenedPivot open(Call call) {
    Pivot pivot =
        pivotsOf(
                editor.draftOf(nameIn(call)),
                part -> part.from() != null && part.from() == call.id())
            .findFirst()
            .orElseThrow(Server::notFound);
    return cubes.read(
        call.role(), new Deadline(timeout), reading -> OpenedPivot.of(reading, pivot));
  }

  private Object edit(Call call) throws IOException {
    ReportEditor.Draft draft = call.body(ReportEditor.Draft.class);
    Call.required(draft.revision(), "revision");
    pivotsOf(draft, part -> true).forEach(pivot -> check(call, pivot));
    editor.edit(nameIn(call), draft);
    return Map.of();
  }

  private Object delete(Call call) {
    editor.delete(nameIn(call));
    return Map.of();
  }

  private static Stream<Pivot> pivotsOf(ReportEditor.Draft draft, Predicate<ReportPart> wanted) {
    return Call.required(draft.parts(), "parts").stream()
        .filter(wanted)
        .flatMap(part -> Stream.ofNullable(part.pivot()));
  }

  private void check(Call call, Pivot pivot) {
    cubes.read(call.role(), new Deadline(timeout), reading -> new PivotQuery(reading, pivot).mdx());
  }
}
