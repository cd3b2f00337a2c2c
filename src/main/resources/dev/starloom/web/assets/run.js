// One run: live while it is a job, and from the log afterwards.

/** @import {Alert, Identity, Job, RunDetail, Visit} from "./types.js" */
import { awaited, redirect, useAnswer, useApi } from "./answers.js";
import { api, describe } from "./api.js";
import { button, dialog } from "./controls.js";
import { component, h, icon, to } from "./dom.js";
import { duration, moment, number, plural, relative } from "./format.js";
import { nameOf, optionsOf, retryButton, runAgain, statusOf } from "./runs.js";
import { badge, card, empty, heading, notice, table } from "./ui.js";

/** @typedef {[run: RunDetail, rejects: Record<string, any>[], jobs: Job[]]} Logged */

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
      : table(["Step", "~Timeline", "#Took", "Outcome"], job.activities.map((each, i) => [
        each.name, bar(spans, i, each.outcome == null ? "running" : each.outcome === "failed" ? "failed" : each.name.startsWith("read ") ? "source" : "succeeded"),
        duration(spans[i].length), h("span.muted", each.outcome?.replace(/\d{4,}/g, (digits) => number(Number(digits))) ?? "under way")]))),
  ];
}

/** @param {Visit} visit */
export function RunPage({ me, path: [id] }) {
  const path = `runs/${encodeURIComponent(id)}`;
  /** @type {(signal: AbortSignal) => Promise<Logged>} */
  const ask = async (signal) => {
    // First, so that the run is whole if its job is over.
    const jobs = await api("jobs", { signal });
    return Promise.all([api(path, { signal }), api(`${path}/rejects`, { signal }), jobs]);
  };
  // Mail and alerts follow a run's end, for as long as its job is listed.
  /** @param {Logged} data */
  const pause = ([run, , jobs]) => (run.status === "running" || jobs.some((job) => job.run_id === run.run_id)) && 1000;
  return awaited(useAnswer(path, ask, pause), (data) => logged(me, data));
}

/**
 * @param {Identity} me
 * @param {Logged} data
 */
function logged(me, [run, rejects, jobs]) {
  const job = jobs.find((each) => each.run_id === run.run_id && isActive(each));
  if (job && run.status === "running") return redirect(to("jobs", job.id));
  const options = [...optionsOf(run.permit), ...["keep_going", "drop_expired"].filter((flag) => run.flags?.split(",").includes(flag)).map((flag) => "--" + flag.replace("_", "-"))];
  const rejected = run.steps.reduce((sum, step) => sum + step.rows_rejected, 0);
  return [
    back(),
    heading([`Run ${run.run_id}`, badge(statusOf(run)), run.steps.some((step) => step.status === "warned") && badge("warned")],
      [run.schedule, run.title, options.join(" "), `started ${moment(run.started_at)}`, run.duration_ms != null && `took ${duration(run.duration_ms)}`,
        moment(run.as_of) !== moment(run.started_at) && `as of ${moment(run.as_of)}`].filter(Boolean).join(" · "),
      me.can_operate && run.status !== "running" && retryButton(run)),
    run.problems.length > 0 && notice(describe(run.problems), wayForward(me, run)),
    run.alerts.map((alert) => alertNotice(run, alert)),
    rejects.length > 0 && card("Rejects", [
      table(["~Source", "~Where", "Reason", "Row"], rejects.map((each) => [
        each.source, h("span.muted", [each.file, each.cell ?? (each.line && `line ${each.line}`)].filter(Boolean).join(", ")),
        h(".wrapped", each.reason), h("code.clipped", { title: each.raw }, each.raw)])),
      rejected > rejects.length && h("footer", `The first ${rejects.length} of ${plural(rejected, "row")}. The download has them all.`),
    ], h("a.button", { href: `api/runs/${run.run_id}/rejects?format=csv`, download: "" }, icon("download"), "Download")),
    run.steps.length > 0 && card("Steps", steps(run), h("span.muted", "Sources are read side by side, then tables load in turn.")),
  ];
}

/**
 * @param {Identity} me
 * @param {RunDetail} run
 */
function wayForward(me, run) {
  if (optionsOf(run.needed_permit).length === 0 || !run.is_repeatable) return null;
  return me.can_operate
    ? button("Allow and run again", () => runAgain(run, run.needed_permit), { icon: "retry" })
    : h("p.muted", "An operator can allow this here.");
}

/**
 * What an alert adds to the run's own problems: a failure after its commit, or one to arrive.
 * @param {RunDetail} run
 * @param {Alert} alert
 */
function alertNotice(run, alert) {
  const isNews = alert.kind === "failure" && run.problems.length === 0;
  return (isNews || alert.undelivered) && notice([isNews && alert.message, alert.undelivered].filter(Boolean).join("\n"));
}

/** @typedef {[heading: string, name: Extract<keyof RunDetail["steps"][number], `rows_${string}`>][]} Counts */
/** @type {Counts} */
const READ_COUNTS = [["#Read", "rows_read"], ["~#Loaded", "rows_loaded"], ["~#Unchanged", "rows_unchanged"], ["#Rejected", "rows_rejected"]];
/** Shown only if a step has some, to leave room for the timeline. @type {Counts} */
const RARE_COUNTS = [["~#Merged", "rows_merged"], ["~#Superseded", "rows_superseded"], ["~#Filtered", "rows_filtered"]];
/** @type {Counts} */
const WRITTEN_COUNTS = [["#Inserted", "rows_inserted"], ["#Updated", "rows_updated"], ["#Deleted", "rows_deleted"]];

/**
 * The log has durations but no starts, so the bars are laid out in the order that a run keeps.
 * @param {RunDetail} run
 */
function steps(run) {
  const all = run.steps;
  const shownError = describe(run.problems);
  let clock = Math.max(0, ...all.filter((step) => step.kind === "source").map((step) => step.duration_ms));
  const spans = all.map(({ kind, duration_ms: length }) => ({ start: kind === "source" ? 0 : (clock += length) - length, length }));
  const count = (/** @type {number} */ rows) => (rows ? number(rows) : h("span.faint", "–"));
  const rare = RARE_COUNTS.filter(([, name]) => all.some((step) => step[name]));
  const counts = [...READ_COUNTS, ...rare, ...WRITTEN_COUNTS];
  return table(["Step", "~Timeline", "#Took", ...counts.map(([heading]) => heading), ""], all.map((step, i) => [
    [h("span.dot", { class: step.status, title: step.status }), ["check", "cube", "delivery"].includes(step.kind) ? step.name : h("a", { href: to("tables", step.name) }, step.name),
      step.error && !shownError.includes(step.error) && h(step.status === "warned" ? ".wrapped.aside.warning" : ".wrapped.aside.bad", step.error), step.notes && h(".wrapped.aside.muted", step.notes)],
    step.status === "skipped" ? h("span.faint", "not applied") : bar(spans, i, step.status === "failed" ? "failed" : step.kind),
    step.status === "skipped" && !step.duration_ms ? count(0) : duration(step.duration_ms),
    ...counts.map(([, name]) => count(step[name] ?? 0)),
    run.steps_with_sql.includes(step.name) && sqlButton(run.run_id, step.name)]));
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

const SQL_WORDS = /(^--.*|"[^"]*"|'[^']*'|\b(?:select|distinct|from|where|(?:left |full )?join|on|using|group by|order by|union all|insert into|update|set|delete|(?:create|alter|drop)(?: temporary)? table)\b)/m;

/** @param {string} sql */
function coloured(sql) {
  return h("pre", sql.split(SQL_WORDS).map((piece, i) => (i % 2 === 0 || piece.startsWith('"') ? piece : h(piece.startsWith("--") ? "span.muted" : piece.startsWith("'") ? "i" : "b", piece))));
}

/**
 * @param {number} runId
 * @param {string} name
 */
function sqlButton(runId, name) {
  return button("SQL", () => dialog(`SQL that ${name} sent in run ${runId}`, component(SentSql, { runId, name }), { kind: "large" }), { kind: "link", name: `SQL of ${name}` });
}

/** @param {{runId: number, name: string}} props */
function SentSql({ runId, name }) {
  return h(".body", awaited(useApi(`runs/${runId}/sql`), (/** @type {Record<string, string>} */ scripts) => coloured(scripts[name] ?? "-- No longer in the log")));
}
