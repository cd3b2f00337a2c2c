// What the next run would do to each table.

/** @import {Problem, Visit} from "./types.js" */
import { awaited, useAnswer } from "./answers.js";
import { api, describe } from "./api.js";
import { button } from "./controls.js";
import { h, to } from "./dom.js";
import { number, plural } from "./format.js";
import { card, empty, heading, notice, table } from "./ui.js";

/** @typedef {Record<string, string?>} Sample */
/** @typedef {{name: string, rows: number, samples: {row: string, before: string?, after: string?}[]}} ColumnDiff */
/** @typedef {{measure: string, before: string?, after: string, change: string?}} Total */
/** @typedef {{name: string, fate: string, rows_before: number, added: number, changed: number, removed: number, columns: ColumnDiff[], added_rows: Sample[], removed_rows: Sample[], totals: Total[]}} TableDiff */
/** @typedef {{changes: string[], tables: TableDiff[], notes: string[], reports: string[], refusals: Problem[]}} RunDiff */

/** Groups the digits of a number that may be too long for a double. @param {string?} text */
const amount = (text) => text?.replace(/\d+/, (whole) => BigInt(whole).toLocaleString("en"));

/** @param {string?} text */
const value = (text) => text ?? h("span.muted", "NULL");

/** @param {number} rows */
const count = (rows) => (rows ? number(rows) : h("span.muted", "0"));

/** @param {import("preact").Child[]} items */
const list = (items) => h("ul.list", items.map((item) => h("li", item)));

/**
 * @param {string} title
 * @param {number} rows
 * @param {Sample[]} samples
 */
function sampleCard(title, rows, samples) {
  if (samples.length === 0) return null;
  const columns = Object.keys(samples[0]);
  return card(title, table(columns, samples.map((row) => columns.map((column) => value(row[column])))),
    h("span.muted", rows > samples.length ? `${samples.length} of ${plural(rows, "row")}` : plural(rows, "row")));
}

/** @param {TableDiff} diff */
function samplesOf({ name, added, changed, removed, columns, added_rows, removed_rows }) {
  return [
    changed > 0 && card(`Changed in ${name}`,
      table(["Column", "#Rows", "Such as", "Before", "After"], columns.flatMap((column) => column.samples.map((sample, place) => [
        place === 0 && h("strong", column.name), place === 0 && number(column.rows), sample.row, value(sample.before), value(sample.after)]))),
      h("span.muted", plural(changed, "row"))),
    sampleCard(`Added to ${name}`, added, added_rows),
    sampleCard(`Removed from ${name}`, removed, removed_rows),
  ];
}

/** @param {RunDiff} diff */
function findings({ changes, tables, notes, reports, refusals }) {
  const totals = tables.flatMap((each) => each.totals.map((total) => [each.name, total.measure, amount(total.before), amount(total.after), amount(total.change)]));
  return [
    refusals.map((refusal) => notice(`A run would be refused. ${describe([refusal])}`)),
    changes.length > 0 && card("Schema changes", list(changes)),
    card(tables.length > 0 && "Tables", tables.length === 0 ? empty("No table would change") : table(
      ["Table", "~#Rows before", "#Added", "#Changed", "#Removed", "~#Rows after"],
      tables.map((each) => [
        [each.name, each.fate !== "kept" && h("span.muted", ` (${each.fate})`)], number(each.rows_before), count(each.added), count(each.changed),
        each.removed ? h("span.warning", number(each.removed)) : count(0), number(each.rows_before + each.added - each.removed)]))),
    totals.length > 0 && card("Totals", table(["Table", "Measure", "#Before", "#After", "#Change"], totals)),
    reports.length > 0 && card("Reports affected", list(reports.map((report) => h("a", { href: to("reports", report) }, report)))),
    notes.length > 0 && card("Notes", list(notes)),
    tables.map(samplesOf),
  ];
}

/** @param {Visit} visit */
export function DiffPage({ query }) {
  const full = query.has("full");
  /** @type {import("./answers.js").Answer<RunDiff>} */
  const answer = useAnswer(String(full), (signal) => api("diff", { body: { full }, signal }));
  return [
    heading(`Preview of the next ${full ? "full" : "delta"} load`, "The whole run, on the real data, taken back. It takes about as long as the run, and changes nothing.",
      !answer.isBusy && button("Preview again", answer.again, { icon: "retry" })),
    awaited(answer.isBusy ? { isBusy: true, again: answer.again } : answer, findings),
  ];
}
