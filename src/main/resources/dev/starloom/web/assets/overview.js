/** @import {Child} from "preact" */
/** @import {Alert, Identity, LoggedRun, Overview, Run, Visit} from "./types.js" */
import { awaited, useApi } from "./answers.js";
import { describe } from "./api.js";
import { h, icon, must, to } from "./dom.js";
import { duration, moment, number, plural, relative } from "./format.js";
import { jobList, nameOf, pauseAfter, retryButton, runLink, startMenu, statusOf, written } from "./runs.js";
import { badge, card, empty, heading, kindTag, notice, table, when } from "./ui.js";

/** @param {Visit} visit */
export const OverviewPage = ({ me }) => awaited(useApi("overview", pauseAfter), (data) => overview(me, data));

/**
 * @param {Identity} me
 * @param {Overview} data
 */
function overview(me, data) {
  const { runs, last, jobs, schedules, tables, sources, alerts, problems } = data;
  const leftBehind = new Map(Object.entries(data.left_behind));
  const behind = (/** @type {string} */ name) => leftBehind.has(name) && [" ", h("a", { href: to("runs", must(leftBehind.get(name))), title: `Run ${leftBehind.get(name)} did not load it` }, badge("behind"))];
  const ended = runs.filter((run) => run.status !== "running");
  return [
    heading("Overview", `Times are in ${me.timezone}.`, me.can_operate && startMenu(schedules)),
    problems.length > 0 && notice("The project's files are invalid, so their last good state keeps running.\n" + describe(problems)),
    jobList(jobs),
    h(".split",
      last ? verdict(data, last, me.can_operate) : card(null, empty("Nothing has been loaded yet", "The first run creates the tables.")),
      scheduleList(data)),
    ended.length > 0 && h(".thirds",
      trend("Duration", ended, (run) => run.duration_ms ?? 0, duration),
      trend("Rows read", ended, (run) => run.rows_read ?? 0, number),
      trend("Rows written", ended, written, number)),
    tables.length > 0 && h(".split.top",
      card("Tables", table(["Table", "~Kind", "#Rows", "~Written per run", "~Changed", "Loaded"], tables.map((each) => [
        h("a", { href: to("tables", each.name) }, each.name), kindTag(each.kind), number(each.rows), spark(each.written),
        when(each.changed_at), [when(each.loaded_at), behind(each.name) || (each.is_stale && [" ", badge("stale")])]]))),
      card("Sources", table(["Source", "Last new data"], sources.map((each) => [
        h("a", { href: to("tables", each.name) }, each.name),
        [each.run_id ? h("time", { title: relative(each.since) }, moment(each.since)) : when(null), " ", each.is_overdue && badge("overdue"), behind(each.name)]])))),
    alerts.length > 0 && alertList(alerts),
  ];
}

/** @type {Record<string, string>} */
const ENDINGS = { succeeded: "succeeded", partial: "failed in part", cancelled: "was cancelled", killed: "was killed", failed: "failed" };

/**
 * @param {Overview} data
 * @param {LoggedRun} run the last to end
 * @param {boolean} canOperate
 */
function verdict(data, run, canOperate) {
  const status = statusOf(run);
  const isMixed = status === "succeeded" && !data.is_well;
  const rejected = data.runs.find((each) => each.run_id === run.run_id)?.rows_rejected ?? 0;
  const [problem] = run.problems;
  return h("section.card.verdict", { class: isMixed ? "partial" : status },
    h(".mark", icon(data.is_well ? "check" : isMixed || status === "partial" ? "warn" : "close")),
    h("div",
      h("h2", `The last load ${ENDINGS[status]}`, isMixed && ", but not all is well"),
      h("p.muted", `Run ${run.run_id} (${nameOf(run)}) started ${relative(run.started_at)}`, run.duration_ms != null && ` and took ${duration(run.duration_ms)}`, ". ",
        run.status === "failed" && (data.committed_run ? `The tables are as run ${data.committed_run} left them.` : "Nothing has been loaded yet."),
        rejected > 0 && h("span.warning", ` It rejected ${plural(rejected, "row")}.`)),
      problem && h("p.cause", problem.message.split("\n")[0].replace(/:$/, ".")),
      h("ul.troubles", troubles(data, run).map((each) => h("li", each))),
      h(".actions", h("a.button", { href: to("runs", run.run_id) }, problem ? "See why" : "See the run"), run.status !== "succeeded" && canOperate && retryButton(run))));
}

/**
 * What is wrong, beyond what the last run itself says.
 * @param {Overview} data
 * @param {LoggedRun} run
 * @returns {Child[]}
 */
function troubles({ schedule_states: states, left_behind: leftBehind, warnings, undelivered, tables, sources, concerns, problems }, run) {
  const lastRuns = states.flatMap(({ last, is_behind: isBehind }) => (last && isBehind && last.run_id !== run.run_id ? [last] : []));
  const missed = Object.entries(leftBehind).filter(([, id]) => id !== run.run_id || run.status === "partial");
  const stale = tables.filter((each) => each.is_stale && !Object.hasOwn(leftBehind, each.name));
  const overdue = sources.filter((each) => each.is_overdue);
  return [
    ...lastRuns.map((last) => [`${last.schedule} ${ENDINGS[statusOf(last)]} in `, runLink(last.run_id), ", and its work has not been done since."]),
    ...[...new Set(missed.map(([, id]) => id))].map((id) => ["Left behind by ", runLink(id), `: ${some(missed.filter((each) => each[1] === id).map(([name]) => name))}.`]),
    ...Object.entries(warnings).map(([name, id]) => [`The check ${name} warned in `, runLink(id), "."]),
    undelivered.length > 0 && `Not yet delivered to: ${some(undelivered)}.`,
    stale.length > 0 && `Behind their inputs: ${some(stale.map((each) => each.name))}.`,
    overdue.length > 0 && `Overdue: ${some(overdue.map((each) => each.name))}.`,
    ...concerns.map((alert) => [alert.kind === "failure" ? "Mail, publishing or a delivery failed after " : "An alert did not arrive after ", runLink(must(alert.run_id)), "."]),
    problems.length > 0 && "The project's files are invalid.",
  ].filter(Boolean);
}

/** @param {string[]} names */
const some = (names) => names.toSorted().slice(0, 5).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");

/** @param {Overview} data */
function scheduleList({ schedule_states: states, next }) {
  if (states.length === 0) return card("Schedules", empty("Nothing is scheduled", "Add schedules to the project to load on a clock."));
  return card("Schedules", h("ul.list.schedules", states.map(({ name, last, done_by: doneBy, is_behind: isBehind }) => {
    const firing = next.find((each) => each.schedule === name);
    const isMadeUp = last && doneBy && !isBehind && last.status !== "succeeded";
    return h("li", { key: name },
      h("div", h("strong", name),
        h("p.muted", firing ? h("time", { title: `${moment(firing.at)} (${firing.cron})` }, `next ${relative(firing.at)}`) : "on request", isMadeUp && [" · made up by ", runLink(doneBy.run_id)])),
      last ? h("a.end", { href: to("runs", last.run_id), title: `Run ${last.run_id}, ${moment(last.started_at)}` }, h("span.muted", relative(last.started_at)), " ", badge(statusOf(last))) : h("span.end.muted", "not run yet"));
  })));
}

/** @param {Alert[]} alerts */
function alertList(alerts) {
  return card("Latest alerts", table(["Raised", "Alert", ""], alerts.map((each) => {
    const [title, ...detail] = each.message.split("\n");
    return [when(each.raised_at),
      h(".alert", h("p", title), h("p.cause.muted", detail.join(" ")), each.undelivered && h("p.bad", each.undelivered)),
      each.run_id != null && each.kind !== "overdue" && runLink(each.run_id)];
  })));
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
