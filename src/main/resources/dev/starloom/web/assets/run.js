// One run: live while it is a job, and from the log afterwards.

/** @import {Identity, Job, Run, Step, Visit} from "./types.js" */
import { awaited, redirect, useAnswer, useApi } from "./answers.js";
import { api, describe } from "./api.js";
import { button, dialog } from "./controls.js";
import { component, h, icon, to } from "./dom.js";
import { duration, moment, number, plural, relative } from "./format.js";
import { nameOf, retryButton, statusOf } from "./runs.js";
import { badge, card, empty, heading, notice, table } from "./ui.js";

/** @typedef {[run: Run & {steps: Step[], is_full: boolean}, rejects: Record<string, any>[], jobs: Job[]]} Logged */

const back = () => h("a.back", { href: to("runs") }, "Runs");

/** @param {Job} job */
const isActive = (job) => ["waiting", "running"].includes(job.state);

/** @param {Visit} visit */
export function JobPage({ me, path: [id] }) {
  const answer = useApi(`jobs/${encodeURIComponent(id)}`, (/** @type {Job} */ job) => isActive(job) && 400);
  return awaited(answer, (job) => [live(me, job), !isActive(job) && job.run_id != null && redirect(to("runs", job.run_id))]);
}

/**
 * @param {Identity} me
 * @param {Job} job
 */
function live(me, job) {
  const first = Math.min(...job.activities.map((each) => Date.parse(each.started_at)));
  const spans = job.activities.map((each) => {
    const start = Date.parse(each.started_at);
    return { start: start - first, length: each.outcome == null ? Math.max(0, Date.now() - start) : each.millis };
  });
  const underWay = job.activities.filter((each) => isActive(job) && each.outcome == null).map((each) => each.name).join(", ");
  const cancel = () => api(`jobs/${job.id}/cancel`, { body: {} });
  return [
    back(),
    heading([job.run_id ? `Run ${job.run_id}` : nameOf(job), badge(job.state)], `${nameOf(job)}, asked for ${relative(job.asked_at)}.${underWay && ` Now: ${underWay}.`}`,
      me.can_operate && isActive(job) && button("Cancel", cancel, { icon: "close" })),
    job.problems.length > 0 && notice(describe(job.problems)),
    (isActive(job) || spans.length > 0) && card("Steps", spans.length === 0
      ? empty(job.state === "waiting" ? "Waiting for its turn" : "Planning", job.not_before && `It tries again ${relative(job.not_before)}.`)
      : table(["Step", "~Timeline", "#Took", "Outcome", ""], job.activities.map((each, i) => [
        each.name, bar(spans, i, each.outcome == null ? "running" : each.outcome === "failed" ? "failed" : each.name.startsWith("read ") ? "source" : "succeeded"),
        duration(spans[i].length), h("span.muted", each.outcome?.replace(/\d{4,}/g, (digits) => number(Number(digits))) ?? "under way"), each.name.startsWith("load ") && sqlButton(each.name.slice("load ".length))]))),
  ];
}

/** @param {Visit} visit */
export function RunPage({ me, path: [id] }) {
  const path = `runs/${encodeURIComponent(id)}`;
  /** @type {(signal: AbortSignal) => Promise<Logged>} */
  const ask = (signal) => Promise.all([api(path, { signal }), api(`${path}/rejects`, { signal }), api("jobs", { signal })]);
  return awaited(useAnswer(path, ask, ([run]) => run.status === "running" && 2000), (data) => logged(me, data));
}

/**
 * @param {Identity} me
 * @param {Logged} data
 */
function logged(me, [run, rejects, jobs]) {
  const job = jobs.find((each) => each.run_id === run.run_id && isActive(each));
  if (job && run.status === "running") return redirect(to("jobs", job.id));
  const rejected = run.steps.reduce((sum, step) => sum + step.rows_rejected, 0);
  return [
    back(),
    heading([`Run ${run.run_id}`, badge(statusOf(run))],
      [run.schedule ?? (run.is_full ? "Full load" : "Delta load"), `started ${moment(run.started_at)}`, run.duration_ms != null && `took ${duration(run.duration_ms)}`,
        moment(run.as_of) !== moment(run.started_at) && `as of ${moment(run.as_of)}`].filter(Boolean).join(" · "),
      me.can_operate && run.status !== "running" && retryButton(run.run_id)),
    run.error && notice(run.error),
    rejects.length > 0 && card("Rejects", [
      table(["~Source", "~Where", "Reason", "Row"], rejects.map((each) => [
        each.source, h("span.muted", [each.file, each.cell ?? (each.line && `line ${each.line}`)].filter(Boolean).join(", ")),
        h(".wrapped", each.reason), h("code.clipped", { title: each.raw }, each.raw)])),
      rejected > rejects.length && h("footer", `The first ${rejects.length} of ${plural(rejected, "row")}. The download has them all.`),
    ], h("a.button", { href: `api/runs/${run.run_id}/rejects?format=csv`, download: "" }, icon("download"), "Download")),
    run.steps.length > 0 && card("Steps", steps(run.steps, run.error ?? ""), h("span.muted", "Sources are read side by side, then tables load in turn.")),
  ];
}

/**
 * The log has durations but no starts, so the bars are laid out in the order that a run keeps.
 * @param {Step[]} all
 * @param {string} shownError what the page already says
 */
function steps(all, shownError) {
  let clock = Math.max(0, ...all.filter((step) => step.kind === "source").map((step) => step.duration_ms));
  const spans = all.map(({ kind, duration_ms: length }) => ({ start: kind === "source" ? 0 : (clock += length) - length, length }));
  const count = (/** @type {number} */ rows) => (rows ? number(rows) : h("span.faint", "–"));
  return table(["Step", "~Timeline", "#Took", "#Read", "#Inserted", "#Updated", "~#Unchanged", "#Deleted", "#Rejected", ""], all.map((step, i) => [
    [h("span.dot", { class: step.status, title: step.status }), step.kind === "cube" ? step.name : h("a", { href: to("tables", step.name) }, step.name),
      step.error && !shownError.includes(step.error) && h(".wrapped.aside.bad", step.error), step.notes && h(".wrapped.aside.muted", step.notes)],
    step.status === "skipped" ? h("span.faint", "not applied") : bar(spans, i, step.status === "failed" ? "failed" : step.kind),
    step.status === "skipped" && !step.duration_ms ? count(0) : duration(step.duration_ms),
    ...[step.rows_read, step.rows_inserted, step.rows_updated, step.rows_unchanged, step.rows_deleted, step.rows_rejected].map(count),
    step.kind !== "cube" && sqlButton(step.name)]));
}

/**
 * @param {{start: number, length: number}[]} spans
 * @param {number} index
 * @param {string} look
 */
function bar(spans, index, look) {
  const whole = Math.max(1, ...spans.map((span) => span.start + span.length));
  const { start, length } = spans[index];
  return h(".lane", h("i", { class: look, style: { left: (100 * start) / whole + "%", width: (100 * length) / whole + "%" } }));
}

const SQL_WORDS = /("[^"]*"|'[^']*'|\b(?:select|distinct|from|where|(?:left |full )?join|on|using|group by|order by|union all|insert into|update|set|delete|(?:create|alter|drop)(?: temporary)? table)\b)/;

/** @param {string} sql */
function coloured(sql) {
  return h("pre", sql.split(SQL_WORDS).map((piece, i) => (i % 2 === 0 || piece.startsWith('"') ? piece : h(piece.startsWith("'") ? "i" : "b", piece))));
}

/** @param {string} name */
function sqlButton(name) {
  return button("Planned SQL", () => dialog(`SQL that ${name} would run now`, component(PlannedSql, { name }), { kind: "large" }), { kind: "link", name: `Planned SQL of ${name}` });
}

/** @param {{name: string}} props */
function PlannedSql({ name }) {
  return h(".body", awaited(useApi("plan"), (/** @type {{steps: {name: string, sql: string[]}[]}} */ plan) => {
    const statements = plan.steps.find((step) => step.name === name)?.sql ?? [];
    return statements.length === 0
      ? empty("No SQL", "As the project is now, this step sends none to the warehouse.")
      : [h("p.muted", "This is the plan for the next run. The log does not keep a past run's statements, which differed if the project or the tables' columns have changed since. A run skips statements that have nothing to do."), coloured(statements.join(";\n\n") + ";")];
  }));
}
