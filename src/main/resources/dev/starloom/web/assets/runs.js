/** @import {Job, Overview, Run, Visit} from "./types.js" */
import { awaited, useAnswer } from "./answers.js";
import { api } from "./api.js";
import { button, menu } from "./controls.js";
import { h, to } from "./dom.js";
import { duration, moment, number, relative } from "./format.js";
import { badge, card, empty, heading, table } from "./ui.js";

const PAGE = 100;

/** @param {Run} run */
export const written = (run) => (run.rows_inserted ?? 0) + (run.rows_updated ?? 0) + (run.rows_deleted ?? 0);

/**
 * The log counts a cancelled run as failed.
 * @param {Run} run
 */
export const statusOf = (run) => (run.error?.startsWith("The run was cancelled") ? "cancelled" : run.status);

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

/** @param {number} id */
export const retryButton = (id) => button("Run again", () => startLoad(`runs/${id}/retry`, {}), { icon: "retry" });

/** @param {Job} job */
export const nameOf = (job) => job.schedule ?? (job.is_full ? "Full load" : "Delta load");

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
    heading("Runs", "A run is all or nothing: one that fails changes no table.", me.can_operate && startMenu(schedules)),
    jobList(jobs),
    card(null, runs.length === 0 ? empty("No runs yet", "Each load is listed here, with its steps and rejects.") : [
      table(["Run", "Status", "Started", "~Schedule", "#Took", "~#Read", "~#Written", "~#Rejected", "~Error"], runs.map((run) => [
        h("a", { href: to("runs", run.run_id) }, `Run ${run.run_id}`), badge(statusOf(run)), moment(run.started_at), run.schedule ?? h("span.muted", "on request"),
        duration(run.duration_ms), number(run.rows_read), number(written(run)),
        run.rows_rejected ? h("span.warning", number(run.rows_rejected)) : h("span.muted", "0"),
        h(".clipped.muted", { title: run.error }, run.error)]), runs.map((run) => run.run_id)),
      runs.length === limit && h("footer", h("a", { href: `#/runs?limit=${limit * 5}` }, "Show older runs")),
    ]),
  ]);
}
