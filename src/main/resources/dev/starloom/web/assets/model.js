/** @import {Mapped, Part, Visit} from "./types.js" */
import { useState } from "preact/hooks";
import { awaited, useApi } from "./answers.js";
import { personalTag } from "./column.js";
import { exportMenu } from "./controls.js";
import { lineage, star } from "./diagram.js";
import { component, h, to } from "./dom.js";
import { card, empty, heading, searchBox, table, tabs } from "./ui.js";

/** @param {Visit} visit */
export function ModelPage({ path: [tab = "lineage"] }) {
  const content = (/** @type {{nodes: Part[]}} */ { nodes }) => {
    if (nodes.length === 0) return empty("The project is empty", "Its sources and tables will be drawn here.");
    if (tab === "mapping") return component(MappingCard, {});
    if (tab === "stars") return component(Stars, { nodes });
    return card("From source to report", lineage(nodes), h("span.muted", "Point at a box to trace it. Dashes are references."));
  };
  return [
    heading("Model", "What the warehouse holds, and where it comes from."),
    tabs(["Lineage", "Stars", "Mapping"].map((label) => [label, to("model", label.toLowerCase()), label.toLowerCase() === tab])),
    awaited(useApi("model"), content),
  ];
}

/** @param {{nodes: Part[]}} props */
function Stars({ nodes }) {
  const facts = nodes.filter((part) => ["fact", "bridge", "link"].includes(part.kind));
  return awaited(useApi("mapping"), (/** @type {Mapped[]} */ mapping) =>
    facts.length ? facts.map((fact) => card(fact.name, star(fact, nodes, mapping), h("span.muted", fact.description))) : empty("The project has no facts"));
}

/** @param {Mapped} entry */
export const mappedCells = (entry) => [
  [h("a", { href: to("lineage", `${entry.table}.${entry.column}`) }, entry.column), entry.is_key && h("span.tag", "key"), entry.is_personal && personalTag()],
  h("code.muted", entry.type), entry.history,
  [h("span.muted", entry.source, entry.source_column && " · "), entry.source_column], h(".wrapped.muted", entry.rule), entry.source_fields.join(", "),
];

export const MAPPED_HEADINGS = ["Column", "Type", "History", "From", "Rule", "~Source fields"];

function MappingCard() {
  const [text, setText] = useState("");
  return awaited(useApi("mapping"), (/** @type {Mapped[]} */ mapping) => {
    if (mapping.length === 0) return card(null, empty("Nothing has been loaded yet", "Columns are listed after the first run."));
    const found = mapping.filter((entry) => Object.values(entry).join(" ").toLowerCase().includes(text.trim().toLowerCase()));
    return card("Source to target",
      found.length === 0 ? empty("No column matches") : table(["Table", ...MAPPED_HEADINGS], found.map((entry, i) => [
        entry.table !== found[i - 1]?.table && h("a", { href: to("tables", entry.table) }, entry.table), ...mappedCells(entry)])),
      searchBox("Find a column", text, setText), exportMenu("mapping"));
  });
}
