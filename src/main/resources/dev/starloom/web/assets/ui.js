// The parts that every page is made of.

/** @import {Child} from "preact" */
/** @import {Typed} from "./types.js" */
import { h } from "./dom.js";
import { moment, relative } from "./format.js";

/**
 * @param {Child} title
 * @param {Child} subtitle
 * @param {...Child} actions
 */
export function heading(title, subtitle, ...actions) {
  return h(".heading", h("div", h("h1", title), subtitle && h("p.muted", subtitle)), h(".actions", actions));
}

/**
 * @param {Child} title
 * @param {Child} content
 * @param {...Child} actions
 */
export function card(title, content, ...actions) {
  return h("section.card", title && h("header", h("h2", title), actions), content);
}

/**
 * @param {string} title
 * @param {...Child} rest
 */
export function empty(title, ...rest) {
  return h(".empty", h("strong", title), rest.map((each) => (typeof each === "string" ? h("p", each) : each)));
}

/**
 * @param {string} text
 * @param {...Child} rest
 */
export function notice(text, ...rest) {
  return h(".notice", { role: "alert" }, h("p", text.split(/`(.+?)`/).map((piece, i) => (i % 2 ? h("code", piece) : piece))), rest);
}

export const loading = () => h(".skeleton", { role: "status", "aria-label": "Loading" }, h("i"), h("i"), h("i"));

/** @param {string} status */
export const badge = (status) => h("span.badge", { class: status }, status);

/** @param {string} kind */
export const kindTag = (kind) => h("span.kind", { class: kind }, kind);

/** @param {string?} time */
export const when = (time) => (time ? h("time", { title: moment(time) }, relative(time)) : h("span.muted", "never"));

/**
 * A column's heading that starts with "#" stands over numbers; with "~", it is left out on a phone.
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @param {(string | number)[]} [keys] for rows that come and go, so that focus and selection move with a row
 */
export function table(headings, rows, keys) {
  const looks = headings.map((name) => [name.includes("#") && "number", name.includes("~") && "wide-only"]);
  return scroller(
    h("table",
      h("thead", h("tr", headings.map((name, i) => h("th", { class: looks[i], scope: "col" }, name.replace(/^[#~]+/, ""))))),
      h("tbody", rows.map((row, place) => h("tr", { key: keys?.[place] }, row.map((cell, i) => h("td", { class: looks[i] }, cell)))))),
  );
}

/**
 * @param {string} label
 * @param {string} text
 * @param {(text: string) => void} setText
 */
export const searchBox = (label, text, setText) => h("input", { type: "search", placeholder: label, "aria-label": label, value: text, oninput: (/** @type {Typed} */ event) => setText(event.currentTarget.value) });

/** @param {Child} content */
export const scroller = (content) => h(".scroller", content);

/**
 * @param {[label: string, href: string, isCurrent: boolean][]} entries
 */
export function tabs(entries) {
  return h("nav.tabs", entries.map(([label, href, isCurrent]) => h("a", { href, "aria-current": isCurrent ? "page" : null }, label)));
}
