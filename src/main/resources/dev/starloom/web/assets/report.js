// One report, under the form for its parameters.

/** @import {Child} from "preact" */
/** @import {Argument, Block, Input, ReportSummary, Typed, Visit} from "./types.js" */
/** @import {Answer} from "./answers.js" */
import { useState } from "preact/hooks";
import { awaited, useApi } from "./answers.js";
import { download } from "./api.js";
import { blockCard } from "./blocks.js";
import { button, formatMenu } from "./controls.js";
import { component, h, must, to } from "./dom.js";
import { moment } from "./format.js";
import { chooseMember } from "./members.js";
import { card, empty, heading } from "./ui.js";

/** @typedef {{parameters: Argument[], blocks: Block[], loaded_at?: string}} Rendered */
/** @typedef {Pick<Argument, "value" | "text">} Value */

/** @param {Visit} visit */
export function ReportPage(visit) {
  const path = `reports/${encodeURIComponent(visit.path[0])}`;
  /** @type {Answer<Rendered>} */
  const answer = useApi(`${path}?${visit.query}`);
  return awaited(useApi("reports"), (/** @type {ReportSummary[]} */ reports) => {
    const report = reports.find((each) => each.name === visit.path[0].toLowerCase());
    return [h("a.back", { href: to("reports") }, "Reports"), report ? component(Report, { visit, path, report, answer }) : awaited(answer, () => null)];
  });
}

/** @param {{visit: Visit, path: string, report: ReportSummary, answer: Answer<Rendered>}} props */
function Report({ visit: { query, go }, path, report, answer }) {
  const { data, error, isBusy } = answer;
  // What is in the form gives way to the report's own values when the next one comes.
  const [edits, setEdits] = useState({ over: data, values: /** @type {Record<string, Value>} */ ({}) });
  const edited = edits.over === data || !data ? edits.values : {};
  /** @type {(name: string) => Value} */
  const valueOf = (name) => edited[name] ?? data?.parameters.find((each) => each.name === name) ?? { value: query.get(`p.${name}`) ?? "", text: query.get(`p.${name}`) ?? "" };
  /** @type {(chosen?: Record<string, Value>) => URLSearchParams} */
  const queryOf = (chosen = {}) => new URLSearchParams(report.parameters.map(({ name }) => [`p.${name}`, (chosen[name] ?? valueOf(name)).value]));
  /** @type {(next: URLSearchParams) => void} */
  const show = (next) => (String(next) === String(query) ? answer.again() : go(`${to("reports", report.name)}?${next}`));
  const exportAs = (/** @type {string} */ format) => {
    const next = queryOf();
    if (Object.keys(edited).length > 0) show(next);
    return download(`${path}?${new URLSearchParams([...next, ["format", format]])}`);
  };
  const edit = (/** @type {Input} */ input, /** @type {Value} */ value) => {
    setEdits({ over: data, values: { ...edited, [input.name]: value } });
    if (input.type === "member") show(queryOf({ [input.name]: value }));
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    show(queryOf());
  };
  return [
    heading(report.title, report.description, data && formatMenu(exportAs)),
    (data || error) && h("form.parameters", { onsubmit },
      report.parameters.map((input) => h("label", input.label, control(input, valueOf(input.name), (value) => edit(input, value)))),
      report.parameters.some((input) => input.type !== "member") && h("button.button.primary", "Show"),
      data?.loaded_at && h("span.muted.end", `Loaded ${moment(data.loaded_at)}`)),
    h(".sections", { "aria-busy": isBusy || null },
      error?.code === "MISSING_PARAMETER" ? card(null, empty("Fill in the form", error.message)) : awaited(answer, ({ blocks }) => blocks.map(blockCard))),
  ];
}

/**
 * @param {Input} input
 * @param {Value} shown
 * @param {(value: Value) => void} set
 * @returns {Child}
 */
function control(input, { value, text }, set) {
  if (input.type === "member") {
    const first = [{ member: "", text: "Reset", within: "" }];
    return button(text || "Choose", (anchor) => chooseMember(anchor, input.cube, must(input.level), first, (match) => set({ value: match.member, text: match.text })), { kind: "select", icon: "down" });
  }
  const attributes = { name: `p.${input.name}`, value, oninput: (/** @type {Typed} */ { currentTarget: { value } }) => set({ value, text: value }) };
  const choices = input.type === "boolean" ? ["true", "false"] : input.choices;
  return choices.length ? h("select", attributes, choices.map((choice) => h("option", choice))) : h("input", { ...attributes, type: input.type === "date" ? "date" : "text" });
}
