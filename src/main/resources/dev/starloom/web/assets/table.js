// A source's or table's page, and the history of one of its keys.

/** @import {Mapped, Part, TableBlock, Version, Visit} from "./types.js" */
import { api } from "./api.js";
import { tableBlock } from "./blocks.js";
import { addressOf } from "./diagram.js";
import { h, must, to } from "./dom.js";
import { moment, plural } from "./format.js";
import { MAPPED_HEADINGS, mappedCells } from "./model.js";
import { badge, card, empty, heading, kindTag, notice, table, tabs } from "./ui.js";

const MOST_VERSIONS = 5000;

/** @param {Visit} visit */
export async function tablePage({ path: [name, tab = "columns"], query, signal }) {
  /** @type {[{node: Part, columns: Mapped[], business_key: string[], rows: number?, sample: TableBlock?}, {nodes: Part[]}]} */
  const [{ node, columns, business_key: key, rows, sample }, { nodes }] = await Promise.all([api(`tables/${encodeURIComponent(name)}`, { signal }), api("model", { signal })]);
  const labels = ["Columns", "Rows", ...(key.length ? ["History"] : [])];
  const width = node.kind === "source" ? 2 : undefined;
  /** @type {(label: string, parts: Part[]) => any} */
  const related = (label, parts) => parts.length > 0 && h("p", h("span.muted", label), parts.map((part) => h("a.pill", { href: addressOf(part) }, part.name)));
  const content = async () => {
    if (columns.length === 0) return card(null, empty("Not loaded yet", "Its columns are listed after the next run."));
    if (tab === "history" && key.length) return history(node.name, key, query, signal);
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
    await content(),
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
  const element = tableBlock(sample);
  const places = key.map((column) => sample.columns.findIndex((each) => each.name === column));
  if (places.length === 0 || places.includes(-1)) return element;
  sample.lines.forEach((line, i) => {
    const cell = must(element.querySelector("tbody")).rows[i].cells[places[0]];
    const href = historyOf(name, places.map((place) => String(typeof line.cells[place].value === "number" ? line.cells[place].text.replaceAll(",", "") : line.cells[place].value)));
    if (cell.textContent) cell.replaceChildren(h("a", { href }, cell.textContent));
  });
  return element;
}

/**
 * @param {string} name
 * @param {string[]} key
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
async function history(name, key, query, signal) {
  const given = query.getAll("key");
  const inputs = key.map((_, i) => h("input", { value: given[i] ?? "", name: "key", required: true }));
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.hash = historyOf(name, inputs.map((input) => input.value));
  };
  return [
    h("form.parameters", { onsubmit }, key.map((column, i) => h("label", column, inputs[i])), h("button.button.primary", "Show history")),
    given.length === 0
      ? card(null, empty("Follow one key through time", "Give a business key, or choose one under Rows."))
      : await api(`tables/${encodeURIComponent(name)}/versions?${query}`, { signal }).then(timeline, (error) => notice(error.message)),
  ];
}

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
