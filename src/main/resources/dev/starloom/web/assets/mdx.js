// The box for typing MDX.

/** @import {Typed} from "./types.js" */
/** @import {Change} from "./view.js" */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { button } from "./controls.js";
import { h } from "./dom.js";

/**
 * It shows the pivot's MDX until someone types, and then keeps their text until they give it up.
 * `fault` is where the statement that was asked is wrong.
 * @param {{isShown: boolean, asked: string | undefined, fault: number | undefined, generated: string, change: Change}} props
 */
export function MdxEditor({ isShown, asked, fault, generated, change }) {
  const [typed, setTyped] = useState(asked);
  useLayoutEffect(() => void (asked != null && setTyped(asked)), [asked]);
  const text = typed ?? generated;
  const area = useRef();
  const wrong = fault != null && text === asked ? wordAt(text, fault) : null;
  useLayoutEffect(() => {
    if (!wrong || !area.current) return;
    area.current.setSelectionRange(wrong.start, wrong.end);
    area.current.focus();
  }, [fault]);
  const run = () => change((view) => (view.mdx = text));
  const giveUp = () => {
    setTyped(undefined);
    if (asked != null) change(() => {});
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run();
  return isShown && h(".editor",
    h("textarea", { ref: area, "aria-label": "MDX", "aria-invalid": wrong != null, spellcheck: false, rows: 8, value: text, oninput: (/** @type {Typed} */ event) => setTyped(event.currentTarget.value), onkeydown }),
    wrong && h("pre.fault", wrong.before, h("mark", text.slice(wrong.start, wrong.end) || " "), wrong.after),
    h(".actions", button("Run", run, { icon: "play", kind: "primary" }), typed != null && button(asked != null ? "Back to the pivot" : "Show the pivot's MDX", giveUp), h("span.faint", "Ctrl+Enter")));
}

/**
 * The name or sign at a place, with a little of its line on each side.
 * @param {string} text
 * @param {number} start
 */
function wordAt(text, start) {
  const end = start + (/^(?:(?:\[[^\]\n]*\]|[\p{L}\p{N}_&.])+|\S)/u.exec(text.slice(start))?.[0].length ?? 0);
  return { start, end, before: text.slice(Math.max(0, start - 60), start).replace(/^.*\n/s, ""), after: text.slice(end, end + 40).replace(/\n.*/s, "") };
}
