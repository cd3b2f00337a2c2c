// Saving a pivot as a report.

/** @import {View} from "./types.js" */
import { api } from "./api.js";
import { button, dialog, form } from "./controls.js";
import { h, to } from "./dom.js";

/** @param {View} view */
export function saveButton({ pivot, show }) {
  const fields = [h("label", "Title", h("input", { name: "title", required: true, maxlength: 200, autofocus: true })), h("p.muted", "It becomes a file in the project, under models/reports.")];
  return button("Save as report", () => dialog("Save as a report", form(fields, "Save", async ({ title }) => (location.hash = to("reports", (await api("reports", { body: { pivot, show, title } })).name)))));
}
