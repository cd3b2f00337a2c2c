// The lineage graph and the stars: boxes that are links, over curves.

/** @import {Child} from "preact" */
/** @import {Mapped, Part} from "./types.js" */
import { useState } from "preact/hooks";
import { component, h, must, to } from "./dom.js";
import { scroller } from "./ui.js";

/** @typedef {{part: Part?, x: number, y: number, width: number, height: number, content?: Child}} Box */
/** @typedef {Box & {part: Part}} Shown a box that is not just a lane for a curve */
/** @typedef {{from: string, to: string, isReference: boolean, label?: string, lanes?: Box[]}} Edge */

/** @param {{kind: string, name: string}} part */
export function addressOf({ kind, name }) {
  if (kind === "cube") return "#/explore?cube=" + encodeURIComponent(name);
  return to(kind === "report" ? "reports" : "tables", name);
}

/**
 * Pointing at a box, or tabbing to it, lights all that leads to it and from it.
 * @param {{placed: Box[], edges: Edge[]}} props
 */
function Diagram({ placed, edges }) {
  const [lit, light] = useState(/** @type {string?} */ (null));
  const boxes = /** @type {Shown[]} */ (placed.filter((box) => box.part));
  const byId = new Map(boxes.map((box) => [box.part.id, box]));
  const width = Math.max(...boxes.map((box) => box.x + box.width));
  const height = Math.max(...boxes.map((box) => box.y + box.height));
  /** @type {(id: string, near: "from" | "to", far: "from" | "to") => Set<string>} */
  const reach = (id, near, far) => {
    const found = new Set([id]);
    for (const each of found) edges.filter((edge) => edge[near] === each).forEach((edge) => found.add(edge[far]));
    return found;
  };
  const sides = lit ? [reach(lit, "to", "from"), reach(lit, "from", "to")] : [];
  const lookOf = (/** @type {string[]} */ ...ids) => sides.some((side) => ids.every((id) => side.has(id))) && "lit";
  const curves = edges.map((edge) => h("g", { class: [edge.isReference && "reference", lookOf(edge.from, edge.to)] }, curve(must(byId.get(edge.from)), must(byId.get(edge.to)), edge)));
  const links = boxes.map(({ part, x, y, width, height, content }) =>
    h("a.node", {
      href: addressOf(part), class: [part.kind, lookOf(part.id)], title: part.description ?? part.name,
      style: { left: x + "px", top: y + "px", width: width + "px", height: height + "px" },
      onmouseenter: () => light(part.id), onfocus: () => light(part.id), onmouseleave: () => light(null), onblur: () => light(null),
    }, h("small", part.kind), h("strong", part.name), content));
  return scroller(h(".canvas", h(".diagram", { class: lit && "focused", style: { width: width + "px", height: height + "px" } }, h("svg", { width, height, "aria-hidden": true }, curves), links)));
}

/**
 * @param {Box} one
 * @param {Box} other
 * @param {Edge} edge
 */
function curve(one, other, edge) {
  const [left, right] = one.x <= other.x ? [one, other] : [other, one];
  const stops = [left, ...(edge.lanes ?? []), right].map((box) => ({ entry: box.x, exit: box.x + box.width, y: box.y + box.height / 2 }));
  const bends = stops.slice(1).map(({ entry, y }, i) => {
    const middle = (stops[i].exit + entry) / 2;
    return `H${stops[i].exit}C${middle} ${stops[i].y} ${middle} ${y} ${entry} ${y}`;
  });
  return [
    h("path", { d: `M${stops[0].exit} ${stops[0].y}${bends.join("")}` }),
    edge.label && h("text", { x: (stops[0].exit + stops[1].entry) / 2, y: (stops[0].y + stops[1].y) / 2 + 4 }, edge.label),
  ];
}

/**
 * Stacks each column of boxes about one middle line.
 * @param {Box[][]} columns
 * @param {number} across the gap between columns
 * @param {number} down the gap between boxes
 */
function arrange(columns, across, down) {
  const heightOf = (/** @type {Box[]} */ column) => column.reduce((sum, box) => sum + box.height + down, -down);
  const tallest = Math.max(...columns.map(heightOf));
  let x = 0;
  for (const column of columns.filter((each) => each.length)) {
    let y = (tallest - heightOf(column)) / 2;
    for (const box of column) {
      Object.assign(box, { x, y });
      y += box.height + down;
    }
    x += column[0].width + across;
  }
  return columns.flat();
}

/** @param {Part[]} parts */
export function lineage(parts) {
  const byId = new Map(parts.map((part) => [part.id, part]));
  /** A report's dimensions go without saying where its facts refer to them. @type {(id: string, others: string[]) => boolean} */
  const isReached = (id, others) => others.some((other) => other !== id && Object.values(byId.get(other)?.references ?? {}).includes(id));
  /** A snowflake's dimensions all lead to the fact, so that they stand in one column. @type {(part: Part) => string[]} */
  const referredBy = (part) => {
    const found = new Set(Object.values(part.references));
    for (const each of found) if (byId.get(each)?.kind === "dimension") Object.values(must(byId.get(each)).references).forEach((outer) => found.add(outer));
    return [...found];
  };
  /** @type {Edge[]} */
  const edges = parts.flatMap((part) => [
    ...part.inputs.filter((from) => part.kind !== "report" || !isReached(from, part.inputs)).map((from) => ({ from, to: part.id, isReference: false })),
    ...(part.kind === "dimension" ? [] : referredBy(part)).map((from) => ({ from, to: part.id, isReference: true })),
  ]).filter((edge) => byId.has(edge.from));
  const ranks = new Map();
  /** @type {(id: string) => number} */
  const rankOf = (id) => {
    if (!ranks.has(id)) {
      ranks.set(id, 0);
      ranks.set(id, Math.max(must(byId.get(id)).kind === "source" ? 0 : 1, ...edges.filter((edge) => edge.to === id).map((edge) => rankOf(edge.from) + 1)));
    }
    return ranks.get(id);
  };
  const last = Math.max(0, ...parts.filter((part) => part.kind !== "report").map((part) => rankOf(part.id))) + 1;
  /** @type {Box[][]} */
  const columns = Array.from({ length: last + 1 }, () => []);
  const [width, across] = columns.length > 5 ? [146, 44] : [168, 66];
  const columnOf = (/** @type {string} */ id) => (must(byId.get(id)).kind === "report" ? last : rankOf(id));
  /** @type {(column: number, part: Part?) => Box} */
  const add = (column, part) => columns[column][columns[column].push({ part, x: 0, y: 0, width, height: part ? 50 : 0 }) - 1];
  const boxes = new Map(parts.map((part) => [part.id, add(columnOf(part.id), part)]));
  // An edge that skips a column gets a lane between that column's boxes.
  /** @type {Map<Box, Box[]>} */
  const neighbours = new Map();
  for (const edge of edges) {
    edge.lanes = Array.from({ length: columnOf(edge.to) - columnOf(edge.from) - 1 }, (_, i) => add(columnOf(edge.from) + 1 + i, null));
    const chain = [must(boxes.get(edge.from)), ...edge.lanes, must(boxes.get(edge.to))];
    chain.forEach((box, i) => neighbours.set(box, [...(neighbours.get(box) ?? []), chain[i - 1], chain[i + 1]].filter(Boolean)));
  }
  // Each box moves towards its neighbours, which untangles most curves.
  const middleOf = (/** @type {Box} */ box) => box.y + box.height / 2;
  const pull = (/** @type {Box} */ box) => (neighbours.get(box) ?? [box]).reduce((sum, each, _, all) => sum + middleOf(each) / all.length, 0);
  for (let sweep = 0; sweep < 6; sweep++) {
    for (const column of sweep % 2 ? columns : columns.toReversed()) {
      arrange(columns, across, 16);
      column.sort((one, other) => pull(one) - pull(other));
    }
  }
  return component(Diagram, { placed: arrange(columns, across, 16), edges });
}

/**
 * A fact between its dimensions, with a snowflake's further out.
 * @param {Part} fact
 * @param {Part[]} parts
 * @param {Mapped[]} mapping
 */
export function star(fact, parts, mapping) {
  /** @type {(part: Part, most: number) => Box} */
  const boxOf = (part, most) => {
    const all = mapping.filter((each) => each.table === part.name && !/^(valid_(from|to)|is_(current|deleted|inferred))$/.test(each.column));
    const lines = all.slice(0, all.length > most ? most - 1 : most).map((each) => h("li", { class: each.is_key && "key" }, h("span", each.column), h("span.faint", each.type)));
    if (all.length > most) lines.push(h("li.faint", `and ${all.length - lines.length} more`));
    return { part, x: 0, y: 0, width: 204, height: 52 + (lines.length && 10 + 20 * lines.length), content: lines.length ? h("ul", lines) : null };
  };
  /** @type {Map<string, number>} */
  const places = new Map([[fact.id, 0]]);
  /** @type {Edge[]} */
  const edges = [];
  const partOf = (/** @type {string} */ id) => must(parts.find((part) => part.id === id));
  for (const [id, place] of places) {
    const references = Object.entries(partOf(id).references);
    [...new Set(references.map(([, target]) => target))].forEach((target, i) => {
      if (!places.has(target)) places.set(target, place ? place + Math.sign(place) : i % 2 ? 1 : -1);
      const label = references.filter(([, each]) => each === target).map(([role]) => role).join(", ");
      if (Math.abs(must(places.get(target)) - place) === 1) edges.push({ from: target, to: id, isReference: false, label });
    });
  }
  const order = [...new Set(places.values())].sort((one, other) => one - other);
  const columns = order.map((place) => [...places].filter(([, each]) => each === place).map(([id]) => boxOf(partOf(id), place ? 6 : 14)));
  return component(Diagram, { placed: arrange(columns, 96, 24), edges });
}
