// What a column comes from, and what uses it.

/** @import {ItemLineage, LineageItem, Reached, Visit} from "./types.js" */
import { awaited, useApi } from "./answers.js";
import { addressOf } from "./diagram.js";
import { h, to } from "./dom.js";
import { card, empty, heading, table } from "./ui.js";

export const personalTag = () => h("span.tag", "personal");

/** @param {LineageItem} item */
const nameOf = ({ owner, name }) => (name ? `${owner}.${name}` : owner);

/** @param {LineageItem} item */
function linkTo(item) {
  const href = item.kind === "report" || item.kind === "table" ? addressOf({ kind: item.kind, name: item.owner }) : to("lineage", nameOf(item));
  return h("a", { href }, nameOf(item));
}

/**
 * @param {string} title
 * @param {string} none
 * @param {Reached[]} others
 * @param {LineageItem} item
 */
function reachedCard(title, none, others, item) {
  return card(title, others.length === 0 ? empty(none) : table(["Name", "Kind", "How", "~Through"], others.map((other) => [
    [linkTo(other.item), other.is_personal && personalTag()], other.item.kind, other.how,
    nameOf(other.through) !== nameOf(item) && h("span.muted", nameOf(other.through)),
  ])));
}

/** @param {Visit} visit */
export function LineagePage({ path: [name] }) {
  return awaited(useApi(`lineage?of=${encodeURIComponent(name)}`), (/** @type {ItemLineage[]} */ found) => found.map(({ item, is_personal, comes_from, used_by }) => [
    ["field", "column"].includes(item.kind) ? h("a.back", { href: to("tables", item.owner) }, item.owner) : h("a.back", { href: to("model") }, "Model"),
    heading([nameOf(item), is_personal && personalTag()], `The lineage of this ${item.kind}.`),
    item.kind !== "field" && reachedCard("Comes from", "Starloom generates it", comes_from, item),
    reachedCard("Used by", "Nothing in the project uses it", used_by, item),
  ]));
}
