// Renaming, rearranging and deleting a report.

/** @import {Draft, ReportPart, ReportSummary, Typed} from "./types.js" */
import { useState } from "preact/hooks";
import { api } from "./api.js";
import { button, dialog, form, menu } from "./controls.js";
import { component, h, must, to } from "./dom.js";
import { addressOf } from "./view.js";

/** @param {string} name */
const pathOf = (name) => `reports/${encodeURIComponent(name)}`;

/**
 * @param {string} name
 * @returns {Promise<Draft>}
 */
export const draftOf = (name) => api(`${pathOf(name)}/draft`);

/** A part that stays as it is written, but for its title. @param {ReportPart} part */
export const kept = ({ from, title }) => ({ from, title });

/**
 * @param {string} name
 * @param {Draft} draft
 */
export const saveDraft = (name, draft) => api(pathOf(name), { method: "PUT", body: draft });

/**
 * @param {ReportSummary} report
 * @param {() => void} onEdited
 */
export function editMenu({ name, title }, onEdited) {
  const edit = async () => dialog("Edit the report", component(DraftForm, { name, draft: await draftOf(name), onEdited }), { kind: "medium" });
  const remove = async () => {
    await api(pathOf(name), { method: "DELETE" });
    location.hash = to("reports");
  };
  const confirm = async () => dialog("Delete the report?", form(h("p", `“${title}” is taken out of ${(await draftOf(name)).file}, for everyone. This cannot be undone here.`), "Delete", remove));
  return menu("Edit", [
    ["Title and sections…", edit],
    ["Add a pivot", () => (location.hash = "#/explore?" + new URLSearchParams({ report: name }))],
    ["Delete…", confirm],
  ]);
}

/** @type {Record<string, string>} */
const LOOKS = { table: "Table", figures: "Figures", bar: "Bar chart", stacked: "Stacked chart", line: "Line chart" };

/** @param {ReportPart} part */
function summaryOf({ pivot, show = "table" }) {
  const fields = pivot ? [...pivot.rows, ...pivot.columns].map((field) => field.split(".").at(-1)) : [];
  return `${LOOKS[show.toLowerCase()]} of ${pivot ? pivot.measures.join(", ") || "a pivot" : "a query"}${fields.length ? ` by ${fields.join(", ")}` : ""}`;
}

/** @param {{name: string, draft: Draft, onEdited: () => void}} props */
function DraftForm({ name, draft, onEdited }) {
  const [parts, setParts] = useState(draft.parts);
  const [{ title, description }, setTexts] = useState({ title: draft.title, description: draft.description ?? "" });
  const edited = { ...draft, title, description, parts: parts.map(kept) };
  const save = async () => {
    await saveDraft(name, edited);
    onEdited();
  };
  // Leaving for Explore must not drop what was changed here.
  const explore = async (/** @type {ReportPart} */ part) => {
    const opened = await api(`${pathOf(name)}/parts/${part.from}`);
    const isChanged = JSON.stringify(edited) !== JSON.stringify({ ...draft, description: draft.description ?? "", parts: draft.parts.map(kept) });
    if (isChanged) await saveDraft(name, edited);
    const show = must(part.show).toLowerCase();
    location.hash = addressOf({ ...opened, show: show === "figures" ? "table" : show, origin: { report: name, part: parts.indexOf(part) + 1, revision: (await draftOf(name)).revision } });
  };
  const row = (/** @type {ReportPart} */ part, /** @type {number} */ i) => h("li", { key: part.from },
    h("label", summaryOf(part), h("input", { placeholder: "No heading", maxlength: 200, value: part.title ?? "", oninput: (/** @type {Typed} */ event) => setParts(parts.with(i, { ...part, title: event.currentTarget.value })) })),
    button("Change", () => explore(part), { kind: "quiet", name: `Change section ${i + 1} in Explore`, disabled: !part.pivot }),
    button(`Move section ${i + 1} up`, () => setParts(parts.toSpliced(i - 1, 2, part, parts[i - 1])), { icon: "up", iconOnly: true, kind: "quiet", disabled: i === 0 }),
    button(`Move section ${i + 1} down`, () => setParts(parts.toSpliced(i, 2, parts[i + 1], part)), { icon: "down", iconOnly: true, kind: "quiet", disabled: i === parts.length - 1 }),
    button(`Remove section ${i + 1}`, () => setParts(parts.toSpliced(i, 1)), { icon: "close", iconOnly: true, kind: "quiet", disabled: parts.length === 1 }));
  return form([
    h("label", "Title", h("input", { name: "title", required: true, maxlength: 200, autofocus: true, value: title, oninput: (/** @type {Typed} */ event) => setTexts({ description, title: event.currentTarget.value }) })),
    h("label", "Description", h("input", { name: "description", value: description, oninput: (/** @type {Typed} */ event) => setTexts({ title, description: event.currentTarget.value }) })),
    h("h3", "Sections"),
    h("ol.parts", parts.map(row)),
    h("p.muted", `The report is written in ${draft.file}. “Change” saves your edits, and opens that pivot in Explore.`),
  ], "Save", save);
}
