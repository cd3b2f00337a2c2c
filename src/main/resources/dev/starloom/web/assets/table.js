// A source's or table's page.

/** @import {Child} from "preact" */
/** @import {Part, TableDetail, Visit} from "./types.js" */
import { awaited, useAnswer } from "./answers.js";
import { api } from "./api.js";
import { addressOf } from "./diagram.js";
import { component, h, to } from "./dom.js";
import { plural } from "./format.js";
import { KeyHistory } from "./history.js";
import { MAPPED_HEADINGS, mappedCells } from "./model.js";
import { Rows } from "./rows.js";
import { card, empty, heading, kindTag, table, tabs } from "./ui.js";

/** @param {Visit} visit */
export function TablePage(visit) {
  const [name] = visit.path;
  const answer = useAnswer(name, (signal) => Promise.all([api(`tables/${encodeURIComponent(name)}?limit=0`, { signal }), api("model", { signal })]));
  return awaited(answer, ([table, { nodes }]) => detail(table, nodes, visit));
}

/**
 * @param {TableDetail} table
 * @param {Part[]} nodes
 * @param {Visit} visit
 */
function detail({ node, columns, business_key: key, rows }, nodes, visit) {
  const tab = visit.path[1] ?? "columns";
  const labels = ["Columns", "Rows", ...(key.length ? ["History"] : [])];
  const width = node.kind === "source" ? 2 : undefined;
  /** @type {(label: string, parts: Part[]) => Child} */
  const related = (label, parts) => parts.length > 0 && h("p", h("span.muted", label), parts.map((part) => h("a.pill", { href: addressOf(part) }, part.name)));
  const content = () => {
    if (columns.length === 0) return card(null, empty("Not loaded yet", "Its columns are listed after the next run."));
    if (tab === "history" && key.length) return component(KeyHistory, { name: node.name, keyColumns: key, visit });
    if (tab !== "rows") return card(null, table(MAPPED_HEADINGS.slice(0, width), columns.map((each) => mappedCells(each).slice(0, width))));
    if (rows == null) return card(null, empty("Its rows are not kept", "They go straight into the tables that read it. With stage: keep, they are stored too."));
    return component(Rows, { name: node.name, visit });
  };
  return [
    h("a.back", { href: to("model") }, "Model"),
    heading([node.name, kindTag(node.kind)], [node.description, node.origin].filter(Boolean).join(" · "), rows != null && h("span.muted", plural(rows, "row"))),
    h(".related",
      related("From", nodes.filter((part) => node.inputs.includes(part.id))),
      related("Refers to", nodes.filter((part) => Object.values(node.references).includes(part.id))),
      related("Used by", nodes.filter((part) => [...part.inputs, ...Object.values(part.references)].includes(node.id)))),
    tabs(labels.map((label) => [label, to("tables", node.name, label.toLowerCase()), label.toLowerCase() === tab])),
    content(),
  ];
}
