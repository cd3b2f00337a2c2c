// What lies over the page: dialogs, panels under a control, and passing messages.

/** @import {Child} from "preact" */
import { render } from "preact";
import { h, must } from "./dom.js";

/**
 * Draws over the page, until the reader leaves it.
 * @param {(close: () => void) => Child} draw
 */
function layer(draw) {
  const holder = document.createElement("div");
  holder.className = "layer";
  // All that is outside an open dialog is inert.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(holder);
  const close = () => {
    removeEventListener("hashchange", close);
    // Closing it first gives the keyboard back to the control that opened it.
    if (element instanceof HTMLDialogElement) element.close();
    else if (element.matches(":popover-open")) element.hidePopover();
    render(null, holder);
    holder.remove();
  };
  addEventListener("hashchange", close);
  render(draw(close), holder);
  const element = /** @type {HTMLElement} */ (holder.firstElementChild);
  return { element, close };
}

/** @param {string} text */
export function toast(text) {
  setTimeout(layer(() => h(".toast", { role: "alert" }, text)).close, 2000 + 50 * text.length);
}

/**
 * @param {string} title
 * @param {(close: () => void) => Child} draw
 * @param {string} [look]
 */
export function modal(title, draw, look) {
  const { element } = layer((close) => h("dialog", { "aria-label": title, class: look, onclose: close }, draw(close)));
  /** @type {HTMLDialogElement} */ (element).showModal();
}

/**
 * Opens a panel under a control, until Escape or a click elsewhere.
 * @param {HTMLElement} anchor
 * @param {(close: () => void) => Child} draw
 */
export function popover(anchor, draw) {
  const controls = () => /** @type {HTMLElement[]} */ ([...panel.querySelectorAll("button, input")]);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const all = controls();
    must(all.at((all.findIndex((each) => each === document.activeElement) + step) % all.length)).focus();
  };
  const { element: panel } = layer((close) => h(".popover", { popover: "auto", onkeydown, ontoggle: (/** @type {ToggleEvent} */ event) => event.newState === "closed" && close() }, draw(close)));
  panel.showPopover();
  const box = anchor.getBoundingClientRect();
  panel.style.left = Math.max(8, Math.min(box.left, innerWidth - panel.offsetWidth - 16)) + "px";
  panel.style.top = Math.max(8, Math.min(box.bottom + 6, innerHeight - panel.offsetHeight - 8)) + "px";
  controls()[0]?.focus();
}
