// Buttons, menus, dialogs and forms.

/** @import {Child} from "preact" */
import { useState } from "preact/hooks";
import { download } from "./api.js";
import { component, h, icon } from "./dom.js";
import { modal, popover, toast } from "./layers.js";
import { notice } from "./ui.js";

/** @typedef {[label: string, action: () => unknown]} Choice */
/** @typedef {{icon?: string, kind?: string, iconOnly?: boolean, pressed?: boolean, disabled?: boolean, name?: string}} Look `name` is for a screen reader, where the label alone says too little */

/**
 * Runs one action at a time, and says whether one is under way.
 * @param {(message: string) => void} fail
 * @returns {[attempt: (action: () => unknown) => void, busy: true | undefined]}
 */
function useAttempt(fail) {
  const [isBusy, setBusy] = useState(false);
  const attempt = async (/** @type {() => unknown} */ action) => {
    if (isBusy) return;
    setBusy(true);
    try {
      await action();
    } catch (error) {
      fail(error.message);
    }
    setBusy(false);
  };
  return [attempt, isBusy || undefined];
}

/** @param {{label: string, look: Look, action: ((anchor: HTMLElement) => unknown) | Choice[]}} props */
function Button({ label, look, action }) {
  const [attempt, busy] = useAttempt(toast);
  const isMenu = Array.isArray(action);
  const onclick = (/** @type {Event & {currentTarget: HTMLElement}} */ { currentTarget: anchor }) =>
    isMenu ? openMenu(anchor, action.map(([label, choose]) => [label, () => attempt(choose)])) : attempt(() => action(anchor));
  const hidden = look.iconOnly ? label : null;
  return h("button.button",
    { type: "button", class: [look.kind, hidden && "square"], title: hidden, disabled: look.disabled, "aria-label": look.name ?? hidden, "aria-pressed": look.pressed, "aria-haspopup": isMenu ? "menu" : null, "aria-busy": busy, onclick },
    look.icon && icon(look.icon), !hidden && label, isMenu && !hidden && icon("down"));
}

/**
 * Shows that it is busy while its action runs, and tells of a failure.
 * @param {string} label
 * @param {(anchor: HTMLElement) => unknown} action
 * @param {Look} [look]
 */
export const button = (label, action, look = {}) => component(Button, { label, action, look });

/**
 * @param {string} label
 * @param {Choice[]} choices
 * @param {Look} [look]
 */
export const menu = (label, choices, look = {}) => component(Button, { label, action: choices, look });

/**
 * @param {HTMLElement} anchor
 * @param {Choice[]} choices
 */
export function openMenu(anchor, choices) {
  popover(anchor, (close) => h(".menu", { role: "menu" }, choices.map(([label, action]) => h("button", { role: "menuitem", onclick: () => (close(), action()) }, label))));
}

/** @param {(format: string) => unknown} exportAs */
export function formatMenu(exportAs) {
  return menu("Export", Object.entries({ xlsx: "Excel workbook", csv: "CSV", pdf: "PDF" }).map(([format, label]) => [label, () => exportAs(format)]), { icon: "download" });
}

/**
 * @param {string} path
 * @param {object} [body]
 */
export const exportMenu = (path, body) => formatMenu((format) => download(`${path}?format=${format}`, body));

/**
 * @param {string} title
 * @param {Child} content
 * @param {{kind?: string, actions?: Child}} [look]
 */
export function dialog(title, content, { kind, actions } = {}) {
  modal(title, (close) => [h("header", h("h2", title), actions, button("Close", close, { icon: "close", iconOnly: true, kind: "quiet" })), content], kind);
}

/** @param {{fields: Child, verb: string, submit: (values: Record<string, string>) => unknown}} props */
function Form({ fields, verb, submit }) {
  const [error, setError] = useState("");
  const [attempt, busy] = useAttempt(setError);
  const onsubmit = (/** @type {Event & {currentTarget: HTMLFormElement}} */ event) => {
    event.preventDefault();
    const element = event.currentTarget;
    setError("");
    attempt(async () => {
      await submit(Object.fromEntries(/** @type {Iterable<[string, string]>} */ (new FormData(element))));
      element.closest("dialog")?.close();
    });
  };
  return h("form.body", { onsubmit }, fields, error && notice(error), h("button.button.primary", { "aria-busy": busy }, verb));
}

/**
 * A dialog's form. It stays open to say why, if its values are refused.
 * @param {Child} fields
 * @param {string} verb
 * @param {(values: Record<string, string>) => unknown} submit
 */
export const form = (fields, verb, submit) => component(Form, { fields, verb, submit });
