// Draws the figures, tables and charts that the server has laid out.

/** @import {Block, Drawing, TableBlock} from "./types.js" */
import { h, svg } from "./dom.js";
import { number } from "./format.js";
import { card, empty, scroller } from "./ui.js";

/** @param {Block} block */
export function blockCard(block) {
  if (block.type === "chart") return card(block.title, chart(block.drawing, block.title));
  if (block.type === "table") return card(block.title, [tableBlock(block), cutNote(block)]);
  return [
    block.title && h("h2", block.title),
    h(".figures", block.figures.map(({ label, cell }) => h(".card", h("span.muted", label), h("strong", cell.text || "–")))),
  ];
}

/** @param {TableBlock} block */
export function cutNote({ lines, line_count: count }) {
  return count > lines.length && h("footer", `The first ${number(lines.length)} of ${number(count)} rows. An export has them all.`);
}

/**
 * @param {TableBlock} block
 * @returns {HTMLElement}
 */
export function tableBlock({ columns, lines }) {
  if (lines.length === 0) return empty("No rows");
  const look = (/** @type {number} */ i) => columns[i].is_numeric && "number";
  return scroller(h("table.data",
    h("thead", h("tr", columns.map((column, i) => h("th", { class: look(i), scope: "col" }, column.name)))),
    h("tbody", lines.map((line) => h("tr", { class: line.kind.toLowerCase() }, line.cells.map((cell, i) =>
      h("td", { class: look(i), style: i === 0 && line.depth ? { paddingLeft: 20 + 18 * line.depth + "px" } : {} }, cell.text)))))));
}

/**
 * @param {Drawing} drawing
 * @param {string} title
 */
export function chart({ width, height, strokes, boxes, dots, labels }, title) {
  const tip = h(".tip", { hidden: true });
  const point = (/** @type {PointerEvent} */ event) => {
    const text = /** @type {SVGElement} */ (event.target).dataset.tip;
    tip.hidden = !text;
    tip.textContent = text ?? "";
    tip.style.left = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20) + "px";
    tip.style.top = event.clientY - tip.offsetHeight - 8 + "px";
  };
  return h(".chart",
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Chart: ${title}`, onpointermove: point, onpointerleave: () => (tip.hidden = true) },
      strokes.map(({ points, series }) => svg("polyline", { points: points.join(" "), class: series < 0 ? "rule" : `series-${series}` })),
      boxes.map(({ x, y, width, height, series, tip }) => svg("rect", { x, y, width, height, rx: 2, class: `series-${series}`, "data-tip": tip })),
      dots.map(({ x, y, series, is_visible, tip }) => svg("circle", { cx: x, cy: y, r: 3, class: [`series-${series}`, !is_visible && "unseen"], "data-tip": tip })),
      labels.map(({ x, y, text, anchor }) => svg("text", { x, y, "text-anchor": anchor.toLowerCase() }, text))),
    tip);
}
