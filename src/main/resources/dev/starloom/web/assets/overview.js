/** @import {Identity, Overview, Run, Visit} from "./types.js" */
import { awaited, useApi } from "./answers.js";
import { describe } from "./api.js";
import { h, icon, to } from "./dom.js";
import { duration, moment, number, plural, relative } from "./format.js";
import { jobList, pauseAfter, retryButton, startMenu, statusOf, written } from "./runs.js";
import { badge, card, empty, heading, kindTag, notice, table, when } from "./ui.js";

/** @param {Visit} visit */
export const OverviewPage = ({ me }) => awaited(useApi("overview", pauseAfter), (data) => overview(me, data));

/**
 * @param {Identity} me
 * @param {Overview} data
 */
function overview(me, { runs, jobs, next, schedules, tables, sources, problems }) {
  const ended = runs.filter((run) => run.status !== "running");
  return [
    heading("Overview", `Times are in ${me.timezone}.`, me.can_operate && startMenu(schedules)),
    problems.length > 0 && notice("The project's files are invalid, so their last good state keeps running.\n" + describe(problems)),
    jobList(jobs),
    h(".split",
      ended.length ? verdict(ended, me.can_operate) : card(null, empty("Nothing has been loaded yet", "The first run creates the tables.")),
      upcoming(next)),
    ended.length > 0 && h(".thirds",
      trend("Duration", ended, (run) => run.duration_ms ?? 0, duration),
      trend("Rows read", ended, (run) => run.rows_read ?? 0, number),
      trend("Rows written", ended, written, number)),
    tables.length > 0 && h(".split.top",
      card("Tables", table(["Table", "~Kind", "#Rows", "~Written per run", "~Changed", "Loaded"], tables.map((each) => [
        h("a", { href: to("tables", each.name) }, each.name), kindTag(each.kind), number(each.rows), spark(each.written),
        when(each.changed_at), each.is_stale ? badge("stale") : when(each.loaded_at)]))),
      card("Sources", table(["Source", "Last new data"], sources.map((each) => [
        h("a", { href: to("tables", each.name) }, each.name),
        [each.run_id ? h("time", { title: relative(each.since) }, moment(each.since)) : when(null), " ", each.is_overdue && badge("overdue")]])))),
  ];
}

/**
 * @param {Run[]} runs newest first
 * @param {boolean} canOperate
 */
function verdict(runs, canOperate) {
  const [run] = runs;
  const [words, mark] = { succeeded: ["succeeded", "check"], partial: ["failed in part", "warn"], cancelled: ["was cancelled", "close"] }[statusOf(run)] ?? ["failed", "close"];
  const rejected = run.rows_rejected ?? 0;
  const good = runs.find((each) => each.status === "succeeded");
  return h("section.card.verdict", { class: statusOf(run) },
    h(".mark", icon(mark)),
    h("div",
      h("h2", `The last load ${words}`),
      h("p.muted", `Run ${run.run_id}`, run.schedule && ` (${run.schedule})`, ` started ${relative(run.started_at)}`, run.duration_ms != null && ` and took ${duration(run.duration_ms)}`, ". ",
        run.status === "failed" && good && `The tables are as run ${good.run_id} left them.`,
        rejected > 0 && h("span.warning", ` It rejected ${plural(rejected, "row")}.`)),
      run.error && h("p.cause", run.error.replace(/:$/, ".")),
      h(".actions", h("a.button", { href: to("runs", run.run_id) }, run.error ? "See why" : "See the run"), run.error && canOperate && retryButton(run.run_id))));
}

/** @param {Overview["next"]} firings */
function upcoming(firings) {
  return card("Up next", firings.length
    ? h("ul.list", firings.map((each) => h("li", icon("clock"), h("strong", { title: each.cron }, each.schedule), h("span.muted", moment(each.at)), h("span.end", relative(each.at)))))
    : empty("Nothing is scheduled", "Add schedules to the project to load on a clock."));
}

/**
 * A bar for each run, which leads to it.
 * @param {string} title
 * @param {Run[]} runs newest first
 * @param {(run: Run) => number} valueOf
 * @param {(value: number) => string} show
 */
function trend(title, runs, valueOf, show) {
  const highest = Math.max(1, ...runs.map(valueOf));
  const bars = runs.map((run) => {
    const words = `Run ${run.run_id}, ${moment(run.started_at)}, ${statusOf(run)}: ${show(valueOf(run))}`;
    return h("a", { key: run.run_id, href: to("runs", run.run_id), class: statusOf(run), title: words, "aria-label": words, tabindex: -1 }, h("i", { style: { height: (100 * valueOf(run)) / highest + "%" } }));
  });
  const blanks = Array.from({ length: Math.max(0, 14 - runs.length) }, () => h("span"));
  return h("section.card.trend",
    h("h2", title),
    h("p", h("strong", show(valueOf(runs[0]))), h("span.muted", `up to ${show(Math.max(...runs.map(valueOf)))} in ${plural(runs.length, "run")}`)),
    h(".bars", blanks, bars.reverse()));
}

/** @param {number[]} counts */
function spark(counts) {
  const highest = Math.max(1, ...counts);
  return h(".spark", { role: "img", "aria-label": counts.join(", ") }, counts.map((count) => h("i", { title: plural(count, "row"), class: !count && "none", style: { height: (100 * count) / highest + "%" } })));
}
