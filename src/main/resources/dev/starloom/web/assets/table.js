// A source's or table's page, and the history of one of its keys.

/** @import {Mapped, Part, TableBlock, Version, Visit} from "./types.js" */
import { awaited, useAnswer, useApi } from "./answers.js";
import { api } from "./api.js";
import { tableBlock } from "./blocks.js";
import { addressOf } from "./diagram.js";
import { component, h, to } from "./dom.js";
import { moment, plural } from "./format.js";
import { MAPPED_HEADINGS, mappedCells } from "./model.js";
import { badge, card, empty, heading, kindTag, table, tabs } from "./ui.js";

const MOST_VERSIONS = 5000;

/** @typedef {[{node: Part, columns: Mapped[], business_key: string[], rows: number?, sample: TableBlock?}, {nodes: Part[]}]} Detail */

/** @param {Visit} visit */
export function TablePage({ path: [name, tab = "columns"], query }) {
  const answer = useAnswer(name, (signal) => Promise.all([api(`tables/${encodeURIComponent(name)}`, { signal }), api("model", { signal })]));
  return awaited(answer, (data) => detail(data, tab, query));
}

/**
 * @param {Detail} data
 * @param {string} tab
 * @param {URLSearchParams} query
 */
function detail([{ node, columns, business_key: key, rows, sample }, { nodes }], tab, query) {
  const labels = ["Columns", "Rows", ...(key.length ? ["History"] : [])];
  const width = node.kind === "source" ? 2 : undefined;
  /** @type {(label: string, parts: Part[]) => any} */
  const related = (label, parts) => parts.length > 0 && h("p", h("span.muted", label), parts.map((part) => h("a.pill", { href: addressOf(part) }, part.name)));
  const content = () => {
    if (columns.length === 0) return card(null, empty("Not loaded yet", "Its columns are listed after the next run."));
    if (tab === "history" && key.length) return history(node.name, key, query);
    if (tab !== "rows") return card(null, table(MAPPED_HEADINGS.slice(0, width), columns.map((each) => mappedCells(each).slice(0, width))));
    if (!sample) return card(null, empty("Its rows are not kept", "They go straight into the tables that read it. With stage: keep, they are stored too."));
    return card(null, [sampleOf(node.name, sample, key), rows != null && rows > sample.line_count && h("footer", `${sample.line_count} of ${plural(rows, "row")}.`)]);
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

/**
 * @param {string} name
 * @param {string[]} values
 */
const historyOf = (name, values) => to("tables", name, "history") + "?" + new URLSearchParams(values.map((value) => ["key", value]));

/**
 * Each row's key leads to its history.
 * @param {string} name
 * @param {TableBlock} sample
 * @param {string[]} key
 */
function sampleOf(name, sample, key) {
  const places = key.map((column) => sample.columns.findIndex((each) => each.name === column));
  return tableBlock(sample, (cell, column, line) => column === places[0] && cell.text && !places.includes(-1)
    ? h("a", { href: historyOf(name, places.map((place) => String(typeof line[place].value === "number" ? line[place].text.replaceAll(",", "") : line[place].value))) }, cell.text)
    : cell.text);
}

/**
 * @param {string} name
 * @param {string[]} key
 * @param {URLSearchParams} query
 */
function history(name, key, query) {
  const given = query.getAll("key");
  const onsubmit = (/** @type {Event & {currentTarget: HTMLFormElement}} */ event) => {
    event.preventDefault();
    location.hash = historyOf(name, new FormData(event.currentTarget).getAll("key").map(String));
  };
  return [
    h("form.parameters", { onsubmit }, key.map((column, i) => h("label", column, h("input", { defaultValue: given[i] ?? "", name: "key", required: true }))), h("button.button.primary", "Show history")),
    given.length === 0
      ? card(null, empty("Follow one key through time", "Give a business key, or choose one under Rows."))
      : component(Versions, { path: `tables/${encodeURIComponent(name)}/versions?${query}` }),
  ];
}

/** @param {{path: string}} props */
const Versions = ({ path }) => awaited(useApi(path), timeline);

/** @param {Version[]} versions oldest first */
function timeline(versions) {
  if (versions.length === 0) return card(null, empty("No row has this key"));
  const shown = (/** @type {string?} */ value) => value ?? h("span.faint", "empty");
  const items = versions.map((version) => {
    return h("li", { class: version.is_current && "current" },
      h("h2", version.valid_from.startsWith("1900-01-01") ? "From the beginning" : `From ${moment(version.valid_from)}`,
        !version.valid_to.startsWith("9999") && h("span.muted", `until ${moment(version.valid_to)}`),
        version.is_deleted ? badge("deleted") : version.is_current && badge("current")),
      h("dl.card", Object.entries(version.values).map(([column, value]) => version.changed.includes(column)
        ? h(".changed", h("dt", column), h("dd", h("mark", shown(value)), h("del", shown(version.before[column]))))
        : h("div", h("dt", column), h("dd", shown(value))))));
  });
  return [h("ol.timeline", items.reverse()), versions.length === MOST_VERSIONS && h("p.muted", `These are the latest ${plural(MOST_VERSIONS, "version")}.`)];
}
