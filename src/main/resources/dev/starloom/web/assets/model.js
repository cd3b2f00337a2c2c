/** @import {Mapped, Part, Visit} from "./types.js" */
import { api } from "./api.js";
import { lineage, star } from "./diagram.js";
import { h, swap, to } from "./dom.js";
import { card, empty, exportMenu, heading, table, tabs } from "./ui.js";

/** @param {Visit} visit */
export async function modelPage({ path: [tab = "lineage"], signal }) {
  /** @type {[{nodes: Part[]}, Mapped[]]} */
  const [{ nodes }, mapping] = await Promise.all([api("model", { signal }), tab === "lineage" ? [] : api("mapping", { signal })]);
  const facts = nodes.filter((part) => ["fact", "bridge", "link"].includes(part.kind));
  const content = () => {
    if (nodes.length === 0) return empty("The project is empty", "Its sources and tables will be drawn here.");
    if (tab === "mapping") return mappingCard(mapping);
    if (tab !== "stars") return card("From source to report", lineage(nodes), h("span.muted", "Point at a box to trace it. Dashes are references."));
    return facts.length ? facts.map((fact) => card(fact.name, star(fact, nodes, mapping), h("span.muted", fact.description))) : empty("The project has no facts");
  };
  return [
    heading("Model", "What the warehouse holds, and where it comes from."),
    tabs(["Lineage", "Stars", "Mapping"].map((label) => [label, to("model", label.toLowerCase()), label.toLowerCase() === tab])),
    content(),
  ];
}

/** @param {Mapped} entry */
export const mappedCells = (entry) => [
  [entry.column, entry.is_key && h("span.tag", "key")], h("code.muted", entry.type), entry.history,
  [h("span.muted", entry.source, entry.source_column && " · "), entry.source_column], h(".wrapped.muted", entry.rule),
];

export const MAPPED_HEADINGS = ["Column", "Type", "History", "From", "Rule"];

/** @param {Mapped[]} mapping */
function mappingCard(mapping) {
  if (mapping.length === 0) return card(null, empty("Nothing has been loaded yet", "Columns are listed after the first run."));
  const body = h("div");
  const draw = (text = "") => {
    const found = mapping.filter((entry) => Object.values(entry).join(" ").toLowerCase().includes(text.trim().toLowerCase()));
    swap(body, found.length === 0 ? empty("No column matches") : table(["Table", ...MAPPED_HEADINGS], found.map((entry, i) => [
      entry.table !== found[i - 1]?.table && h("a", { href: to("tables", entry.table) }, entry.table), ...mappedCells(entry)])));
  };
  draw();
  const search = h("input", { type: "search", placeholder: "Find a column", "aria-label": "Find a column", oninput: () => draw(search.value) });
  return card("Source to target", body, search, exportMenu("mapping?"));
}
