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
import { editMenu } from "./editing.js";
import { moment } from "./format.js";
import { chooseMember } from "./members.js";
import { card, empty, heading } from "./ui.js";

/** @typedef {{parameters: Argument[], limits: string[], blocks: Block[], loaded_at?: string}} Rendered */
/** @typedef {Pick<Argument, "value" | "text">} Value */

/** @param {Visit} visit */
export function ReportPage(visit) {
  const path = `reports/${encodeURIComponent(visit.path[0])}`;
  /** @type {Answer<Rendered>} */
  const answer = useApi(`${path}?${visit.query}`);
  /** @type {Answer<ReportSummary[]>} */
  const list = useApi("reports");
  const onEdited = () => [list, answer].forEach((each) => each.again());
  return awaited(list, (reports) => {
    const report = reports.find((each) => each.name === visit.path[0].toLowerCase());
    return [h("a.back", { href: to("reports") }, "Reports"), report ? component(Report, { visit, path, report, answer, onEdited }) : awaited(answer, () => null)];
  });
}

/** @param {{visit: Visit, path: string, report: ReportSummary, answer: Answer<Rendered>, onEdited: () => void}} props */
function Report({ visit: { me, query, go }, path, report, answer, onEdited }) {
  const { data, error, isBusy } = answer;
  // What was put into the form, and over which address, until it is shown.
  const [edits, setEdits] = useState({ over: /** @type {string?} */ (null), values: /** @type {Record<string, Value>} */ ({}) });
  const unshown = edits.over === String(query) ? edits.values : {};
  /** @type {(name: string) => Value} */
  const valueOf = (name) => {
    const rendered = data?.parameters.find((each) => each.name === name);
    const asked = query.get(`p.${name}`) ?? "";
    if (unshown[name] || (rendered && !isBusy)) return unshown[name] ?? rendered;
    return [rendered, edits.values[name]].find((each) => each?.value === asked) ?? (rendered && !asked ? rendered : { value: asked, text: asked });
  };
  /** @type {(values: Record<string, Value>) => URLSearchParams} */
  const queryOf = (values) => new URLSearchParams(report.parameters.map(({ name }) => [`p.${name}`, (values[name] ?? valueOf(name)).value]));
  const show = (/** @type {Record<string, Value>} */ values) => {
    go(`${to("reports", report.name)}?${queryOf(values)}`);
    setEdits({ over: null, values });
    answer.again();
  };
  // A file has what the form shows, and so then does the page.
  const exportAs = (/** @type {string} */ format) => {
    if (Object.keys(unshown).length > 0) show(unshown);
    return download(`${path}?${new URLSearchParams([...queryOf(unshown), ["format", format]])}`);
  };
  const edit = (/** @type {Input} */ input, /** @type {Value} */ value) => {
    const values = { ...unshown, [input.name]: value };
    if (input.type === "member") show(values);
    else setEdits({ over: String(query), values });
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    show(unshown);
  };
  return [
    heading(report.title, report.description, me.can_operate && editMenu(report, onEdited), data && formatMenu(exportAs)),
    (data || error) && h("form.parameters", { onsubmit },
      report.parameters.map((input) => h("label", input.label, control(input, valueOf(input.name), (value) => edit(input, value)))),
      report.parameters.some((input) => input.type !== "member") && h("button.button.primary", "Show"),
      data?.loaded_at && h("span.muted.end", [...data.limits, `Loaded ${moment(data.loaded_at)}`].join(" · "))),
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
    return button(text || "Choose", (anchor) => chooseMember(anchor, input.cube, must(input.level), (match) => set({ value: match.member, text: match.text })), { kind: "select", icon: "down" });
  }
  const attributes = { name: `p.${input.name}`, value, oninput: (/** @type {Typed} */ { currentTarget: { value } }) => set({ value, text: value }) };
  const choices = input.type === "boolean" ? ["true", "false"] : input.choices;
  return choices.length ? h("select", attributes, choices.map((choice) => h("option", choice))) : h("input", { ...attributes, type: input.type === "date" ? "date" : "text" });
}
