// The box for typing MDX.

/** @import {Typed} from "./types.js" */
/** @import {Change} from "./view.js" */
import { useLayoutEffect, useState } from "preact/hooks";
import { button } from "./controls.js";
import { h } from "./dom.js";

/**
 * It shows the pivot's MDX until someone types, and then keeps their text until they give it up.
 * @param {{isShown: boolean, asked: string | undefined, generated: string, change: Change}} props
 */
export function MdxEditor({ isShown, asked, generated, change }) {
  const [typed, setTyped] = useState(asked);
  useLayoutEffect(() => void (asked != null && setTyped(asked)), [asked]);
  const text = typed ?? generated;
  const run = () => change((view) => (view.mdx = text));
  const giveUp = () => {
    setTyped(undefined);
    if (asked != null) change(() => {});
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run();
  return isShown && h(".editor",
    h("textarea", { "aria-label": "MDX", spellcheck: false, rows: 8, value: text, oninput: (/** @type {Typed} */ event) => setTyped(event.currentTarget.value), onkeydown }),
    h(".actions", button("Run", run, { icon: "play", kind: "primary" }), typed != null && button(asked != null ? "Back to the pivot" : "Show the pivot's MDX", giveUp), h("span.faint", "Ctrl+Enter")));
}
