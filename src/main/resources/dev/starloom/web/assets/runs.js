/** @import {Job, LoggedRun, Overview, Permit, Run, Visit} from "./types.js" */
import { awaited, useAnswer } from "./answers.js";
import { api } from "./api.js";
import { button, dialog, form, menu } from "./controls.js";
import { h, to } from "./dom.js";
import { duration, moment, number, relative } from "./format.js";
import { badge, card, empty, heading, table } from "./ui.js";

const PAGE = 100;

/** @param {Run} run */
export const written = (run) => (run.rows_inserted ?? 0) + (run.rows_updated ?? 0) + (run.rows_deleted ?? 0);

/** The log counts these as failed. @type {Record<string, string>} */
const ENDINGS = { CANCELLED: "cancelled", STOPPED: "cancelled", KILLED: "killed" };

/** @param {{status: string, error_code: string?}} run */
export const statusOf = (run) => (run.status === "failed" && ENDINGS[run.error_code ?? ""]) || run.status;

/** @param {number} id */
export const runLink = (id) => h("a", { href: to("runs", id) }, `run ${id}`);

/**
 * Queues a load, and goes to watch it.
 * @param {string} path
 * @param {object} body
 */
export async function startLoad(path, body) {
  location.hash = to("jobs", (await api(path, { body })).id);
}

/** @param {string[]} schedules */
export function startMenu(schedules) {
  /** @type {(label: string, order: object) => import("./controls.js").Choice} */
  const choice = (label, order) => [label, () => startLoad("runs", order)];
  return menu("Start a load", [
    choice("Delta: what is new", {}),
    choice("Full: read everything, find deletes", { full: true }),
    ...schedules.map((schedule) => choice(`Schedule ${schedule}`, { schedule })),
  ], { icon: "play", kind: "primary" });
}

const previewMenu = () => menu("Preview a load", [
  ["Preview a delta load", () => location.assign(to("diff"))],
  ["Preview a full load", () => location.assign(to("diff") + "?full")],
]);

/**
 * A permit as the options of a command.
 * @param {Permit} permit
 */
export const optionsOf = (permit) => [...permit.allow.map((name) => `--allow ${name}`), ...(permit.allow_deletes ? ["--allow-deletes"] : [])];

/**
 * Repeats a run. If that may lose data, it first says what, and asks.
 * @param {LoggedRun} run
 * @param {Permit} more what it is to be allowed beyond what it was
 */
export function runAgain(run, more = { allow: [], allow_deletes: false }) {
  const start = () => startLoad(`runs/${run.run_id}/retry`, more);
  const permits = run.status === "succeeded" ? [more] : [run.permit, more];
  const names = [...new Set(permits.flatMap((each) => each.allow))];
  const allowsDeletes = permits.some((each) => each.allow_deletes);
  if (names.length === 0 && !allowsDeletes) return start();
  return dialog("Allow this loss?", form([
    h("p", `${nameOf(run)} reads its sources again, and this once may:`),
    h("ul.losses",
      names.map((name) => h("li", "lose or mix what is stored of ", h("code", name))),
      allowsDeletes && h("li", "delete every row that a full read no longer has, however many")),
  ], "Allow and run", start));
}

/** @param {LoggedRun} run */
export const retryButton = (run) => run.is_repeatable && button("Run again", () => runAgain(run), { icon: "retry" });

/** @param {{schedule: string?, title: string?}} load a job or a run; an old run has no title */
export const nameOf = (load) => load.schedule ?? load.title ?? "A load on request";

/** @param {Job[]} jobs */
export function jobList(jobs) {
  return jobs.length > 0 && card(null, h("ul.list", jobs.map((job) => h("li", { key: job.id },
    badge(job.state),
    h("strong", nameOf(job)),
    h("span.muted", job.not_before ? `tries again ${relative(job.not_before)}` : job.activities.findLast((each) => each.outcome == null)?.name),
    h("a.end", { href: to("jobs", job.id) }, "Watch")))));
}

/** How long a page that lists jobs waits before it asks again. @param {Overview} overview */
export const pauseAfter = ({ jobs }) => (jobs.length ? 1000 : 10_000);

/** @param {Visit} visit */
export function RunsPage({ me, query }) {
  const limit = Number(query.get("limit")) || PAGE;
  /** @type {(signal: AbortSignal) => Promise<[Run[], Overview]>} */
  const ask = (signal) => Promise.all([api(`runs?limit=${limit}`, { signal }), api("overview", { signal })]);
  return awaited(useAnswer(String(limit), ask, ([, overview]) => pauseAfter(overview)), ([runs, { jobs, schedules }]) => [
    heading("Runs", "A run is all or nothing: one that fails changes no table.", me.can_operate && [previewMenu(), startMenu(schedules)]),
    jobList(jobs),
    card(null, runs.length === 0 ? empty("No runs yet", "Each attempt to load is listed here, with its steps and rejects.") : [
      table(["Run", "Status", "Started", "~What", "#Took", "~#Read", "~#Written", "~#Rejected", "~Error"], runs.map((run) => [
        h("a", { href: to("runs", run.run_id) }, `Run ${run.run_id}`), badge(statusOf(run)), moment(run.started_at), h(".clipped", { title: run.title }, nameOf(run)),
        duration(run.duration_ms), number(run.rows_read), number(written(run)),
        run.rows_rejected ? h("span.warning", number(run.rows_rejected)) : h("span.muted", "0"),
        h(".clipped.muted", { title: run.error }, run.error)]), runs.map((run) => run.run_id)),
      runs.length === limit && h("footer", h("a", { href: `#/runs?limit=${limit * 5}` }, "Show older runs")),
    ]),
  ]);
}
