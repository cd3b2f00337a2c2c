// Saving a pivot: as a new report, at the end of one, or over the part that it was opened from.

/** @import {Draft, ReportPart, ReportSummary, Typed, View} from "./types.js" */
import { useState } from "preact/hooks";
import { api } from "./api.js";
import { button, dialog, form } from "./controls.js";
import { component, h, to } from "./dom.js";
import { draftOf, kept, saveDraft } from "./editing.js";

/** @typedef {{label: string, report?: ReportSummary, over?: Draft}} Target `over` has the part to replace */

/** @param {View} view */
export function saveButton(view) {
  const { origin } = view;
  return button(origin ? "Save to the report" : "Save as report", async () => {
    /** @type {ReportSummary[]} */
    const reports = await api("reports");
    const own = reports.find((each) => each.name === origin?.report);
    const draft = own && origin?.part ? await draftOf(own.name) : null;
    /** @type {Target[]} */
    const targets = [
      // Once the report has changed, the part's number may be another's.
      ...(own && draft && draft.revision === origin?.revision ? [{ label: `Replace section ${origin.part} of ${own.title}`, report: own, over: draft }] : []),
      { label: "A new report" },
      ...reports.map((report) => ({ label: `Add to ${report.title}`, report })),
    ];
    dialog("Save the pivot", component(SaveForm, { view, targets, first: Math.max(0, targets.findIndex((target) => own && target.report === own)) }));
  }, { kind: origin && "primary" });
}

/** @param {{view: View, targets: Target[], first: number}} props */
function SaveForm({ view: { pivot, show, origin }, targets, first }) {
  const [chosen, choose] = useState(first);
  const { report, over } = targets[chosen];
  const replaced = over?.parts.find((part) => part.from === origin?.part);
  const members = report?.parameters.filter((each) => each.level != null) ?? [];
  const filtering = members.filter((each) => (each.cube ?? pivot.cube).toLowerCase() === pivot.cube.toLowerCase());

  const save = async (/** @type {Record<string, string>} */ values) => {
    const part = { title: values.title, pivot, show, table: "table" in values };
    if (!report) return void (location.hash = to("reports", (await api("reports", { body: part })).name));
    const draft = over ?? (await draftOf(report.name));
    /** @type {ReportPart} */
    const added = { ...part, ignore: members.map((each) => each.name).filter((name) => !(`by.${name}` in values)) };
    await saveDraft(report.name, { ...draft, parts: replaced ? draft.parts.map((each) => (each === replaced ? added : kept(each))) : [...draft.parts.map(kept), added] });
    location.hash = to("reports", report.name);
  };
  /** @type {(name: string, label: string, isOn: boolean) => import("preact").Child} */
  const check = (name, label, isOn) => h("label.check", { key: `${chosen} ${name}` }, h("input", { type: "checkbox", name, defaultChecked: isOn }), label);
  return form([
    targets.length > 1 && h("label", "Where", h("select", { name: "target", value: chosen, onchange: (/** @type {Typed} */ event) => choose(Number(event.currentTarget.value)) },
      targets.map((target, i) => h("option", { value: i }, target.label)))),
    h("label", report ? "Heading" : "Title", h("input", { name: "title", required: !report, maxlength: 200, autofocus: true, defaultValue: replaced?.title ?? "" })),
    show !== "table" && check("table", "Show the table under the chart", replaced?.table ?? true),
    filtering.map((each) => check(`by.${each.name}`, `Filter it by the report's ${each.label}`, !replaced?.ignore?.includes(each.name))),
    !report && h("p.muted", "It becomes a file in the project, under models/reports."),
  ], "Save", save);
}
