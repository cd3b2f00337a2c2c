// Choosing members. The server searches, so a level may have millions.

/** @import {Match} from "./types.js" */
/** @import {Child} from "./dom.js" */
import { api } from "./api.js";
import { h, swap } from "./dom.js";
import { button, empty, loading, notice, popover } from "./ui.js";

/**
 * A search box over a list of matches.
 * @param {string?} cube
 * @param {string} field
 * @param {(matches: Match[], text: string) => Child} draw
 */
function finder(cube, field, draw) {
  const list = h(".matches", loading());
  let asking = new AbortController();
  let timer = 0;
  const search = async () => {
    asking.abort();
    const { signal } = (asking = new AbortController());
    const text = box.value;
    try {
      const { members, has_more: hasMore } = await api("members?" + new URLSearchParams({ ...(cube && { cube }), field, q: text }), { signal });
      swap(list, draw(members, text), members.length === 0 && empty("No member matches"), hasMore && h("p.muted", "There are more. Type to narrow them."));
    } catch (error) {
      if (!signal.aborted) swap(list, notice(error.message));
    }
  };
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, 120);
  };
  const box = h("input", { type: "search", placeholder: "Search", "aria-label": "Search members", oninput });
  search();
  return [box, list];
}

/** @param {Match} match */
const words = (match) => [h("span", match.text), h("span.faint", match.within)];

/**
 * @param {HTMLElement} anchor
 * @param {string?} cube
 * @param {string} field
 * @param {(member: string) => void} choose is given nothing for the report's preset
 */
export function chooseMember(anchor, cube, field, choose) {
  const option = (/** @type {Match} */ match) => h("button", { onclick: () => (panel.hidePopover(), choose(match.member)) }, words(match));
  const panel = popover(anchor, h(".picker", finder(cube, field, (matches, text) => [!text && option({ member: "", text: "Reset", within: "" }), matches.map(option)])));
}

/**
 * @param {HTMLElement} anchor
 * @param {string} cube
 * @param {string} field
 * @param {Map<string, string>} chosen captions by member
 * @param {boolean} excludes
 * @param {(chosen: Map<string, string>, excludes: boolean) => void} apply
 */
export function chooseMembers(anchor, cube, field, chosen, excludes, apply) {
  const option = (/** @type {Match} */ match) => {
    const onchange = () => (box.checked ? chosen.set(match.member, match.text) : chosen.delete(match.member));
    const box = h("input", { type: "checkbox", checked: chosen.has(match.member), onchange });
    return h("label", box, words(match));
  };
  /** @type {(matches: Match[], text: string) => Child} */
  const draw = (matches, text) => {
    const unlisted = [...(text ? [] : chosen)].filter(([member]) => !matches.some((match) => match.member === member));
    return [...unlisted.map(([member, text]) => ({ member, text, within: "" })), ...matches].map(option);
  };
  const exclusion = h("input", { type: "checkbox", checked: excludes });
  const done = () => {
    panel.hidePopover();
    apply(chosen, exclusion.checked);
  };
  const panel = popover(anchor, h(".picker", finder(cube, field, draw), h("footer", h("label.check", exclusion, "Leave these out"), button("Apply", done, { kind: "primary" }))));
}
