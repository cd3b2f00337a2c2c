// A table's rows, with paging, sorting and search. The server does all three.

/** @import {Cell, TableDetail, Visit} from "./types.js" */
import { useLayoutEffect, useState } from "preact/hooks";
import { awaited, useAnswer } from "./answers.js";
import { api } from "./api.js";
import { tableBlock } from "./blocks.js";
import { button } from "./controls.js";
import { h, must, to } from "./dom.js";
import { number, plural } from "./format.js";
import { historyOf } from "./history.js";
import { empty, searchBox } from "./ui.js";

const PAGE = 50;

/** @param {{name: string, visit: Visit}} props */
export function Rows({ name, visit: { query, go } }) {
  const search = query.get("q") ?? "";
  const [typed, setTyped] = useState(search);
  useLayoutEffect(() => setTyped(search), [search]);
  const answer = useAnswer(String(query), async (signal) => ({
    offset: Number(query.get("offset")), .../** @type {TableDetail} */ (await api(`tables/${encodeURIComponent(name)}?limit=${PAGE}&${query}`, { signal })) }));

  /** Another search or order starts at its first page. @param {{q?: string, sort?: string, offset?: number}} change */
  const show = (change) => {
    const next = Object.entries({ q: search, sort: query.get("sort"), ...change }).filter(([, value]) => value).map(([key, value]) => [key, String(value)]);
    go(`${to("tables", name, "rows")}?${new URLSearchParams(next)}`);
    answer.again();
  };
  // A search reads the whole table, so it waits for Enter.
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    show({ q: typed });
  };
  const type = (/** @type {string} */ text) => {
    setTyped(text);
    if (!text && search) show({ q: "" });
  };
  return h("section.card", { "aria-busy": answer.isBusy || null },
    h("header", h("form.search", { onsubmit }, searchBox("Search the rows", typed, type), h("button.button", "Search")), answer.data && pager(answer.data, (offset) => show({ offset }))),
    awaited(answer, (page) => rowsOf(name, page, (sort) => show({ sort }))));
}

/**
 * Each row's key leads to its history.
 * @param {string} name
 * @param {TableDetail} detail
 * @param {(sort: string) => void} sortBy
 */
function rowsOf(name, { sample, order, business_key: key, matches, rows }, sortBy) {
  if (matches === 0 && rows) return empty("No row matches");
  const block = must(sample);
  const places = key.map((column) => block.columns.findIndex((each) => each.name === column));
  const typed = (/** @type {Cell} */ { value, text }) => (typeof value === "number" ? text.replaceAll(",", "") : String(value));
  return tableBlock(block, {
    cell: (cell, column, line) => column === places[0] && places.every((place) => line[place]?.text)
      ? h("a", { href: historyOf(name, places.map((place) => typed(line[place]))) }, cell.text)
      : cell.text,
    heading: (column, attributes) => {
      const direction = order.column !== column ? null : order.is_descending ? "descending" : "ascending";
      return h("th", { ...attributes, "aria-sort": direction }, h("button.sorter", { title: "Sort", onclick: () => sortBy(direction === "ascending" ? `-${column}` : column) }, column));
    },
  });
}

/**
 * @param {TableDetail & {offset: number}} page
 * @param {(offset: number) => void} turnTo
 */
function pager({ offset, sample, matches, rows }, turnTo) {
  const end = offset + must(sample).line_count;
  const last = Math.floor((matches - 1) / PAGE) * PAGE;
  /** @type {(label: string, target: number) => import("preact").Child} */
  const step = (label, target) => button(label, () => turnTo(target), { kind: "link", disabled: target === offset });
  return matches > 0 && h(".pager.end",
    h("span.muted", end > offset ? `${number(offset + 1)}–${number(end)}` : "None", ` of ${plural(matches, "row")}`, matches !== rows && ` found among ${number(rows)}`),
    (offset > 0 || last > 0) && [step("First", 0), step("Previous", Math.max(0, Math.min(last, offset - PAGE))), step("Next", Math.min(last, offset + PAGE)), step("Last", last)]);
}
