// The server's answers as a page's state.

/** @import {Child} from "preact" */
/** @import {Identity} from "./types.js" */
import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import { api } from "./api.js";
import { button } from "./controls.js";
import { component, h, to } from "./dom.js";
import { empty, loading, notice } from "./ui.js";

/** @typedef {Error & {code?: string, offset?: number}} Refusal */

/**
 * @template T
 * @typedef {object} Answer
 * @property {T} [data] the last that came. It stays while the next is awaited, and when a poll fails
 * @property {Refusal} [error]
 * @property {boolean} isBusy whether the present question is still unanswered
 * @property {() => void} again
 */

/** Who reads the pages. */
export const Reader = createContext(/** @type {Identity?} */ (null));

/**
 * Asks now, and whenever the question changes. An answer to an earlier question is dropped.
 * @template T
 * @param {string} question all that `ask` depends on
 * @param {(signal: AbortSignal) => Promise<T>} ask
 * @param {(data: T) => number | false} [pause] the milliseconds after which to ask again, if at all
 * @returns {Answer<T>}
 */
export function useAnswer(question, ask, pause) {
  const [round, setRound] = useState(0);
  const asked = `${round} ${question}`;
  const [last, setLast] = useState(/** @type {{asked?: string, data?: T, error?: Refusal}} */ ({}));
  useLayoutEffect(() => {
    const leaving = new AbortController();
    let timer = 0;
    /** @param {T} [before] */
    const poll = async (before) => {
      const next = before && document.hidden ? null : await ask(leaving.signal).then((data) => ({ data }), (error) => ({ data: before, error }));
      if (leaving.signal.aborted) return;
      if (next) setLast({ asked, ...next });
      const data = next?.data ?? before;
      const millis = data && pause?.(data);
      if (millis) timer = setTimeout(poll, millis, data);
    };
    poll();
    return () => {
      leaving.abort();
      clearTimeout(timer);
    };
  }, [asked]);
  return { data: last.data, error: last.error, isBusy: last.asked !== asked, again: () => setRound((before) => before + 1) };
}

/**
 * @template T
 * @param {string} path
 * @param {(data: T) => number | false} [pause]
 * @returns {Answer<T>}
 */
export const useApi = (path, pause) => useAnswer(path, (signal) => api(path, { signal }), pause);

/**
 * Typed text, once the typing pauses.
 * @param {string} typed
 */
export function useSettled(typed) {
  const [settled, settle] = useState(typed);
  useLayoutEffect(() => {
    const timer = setTimeout(settle, 150, typed);
    return () => clearTimeout(timer);
  }, [typed]);
  return settled;
}

/**
 * What an answer shows as, or else that it is awaited, or why it failed.
 * @template T
 * @param {Answer<T>} answer
 * @param {(data: T) => Child} draw
 * @returns {Child}
 */
export function awaited({ data, error, again }, draw) {
  return [
    error && (data ? h(".toast", { role: "alert" }, `${error.message} The page is out of date, and keeps trying.`) : component(Refused, { error, again })),
    data ? draw(data) : !error && loading(),
  ];
}

/** @param {{error: Refusal, again: () => void}} props */
function Refused({ error, again }) {
  const me = useContext(Reader);
  if (error.code === "NOT_LOADED") return empty("Nothing has been loaded yet", "This page fills up after the first run.", me?.can_operate && h("a", { href: to("runs") }, "Start one"));
  if (error.code === "FORBIDDEN") return empty("This page is not for your role", error.message, h("a", { href: "#/" }, "Go to the start"));
  return notice(error.message, button("Try again", again));
}

/** @param {{address: string}} props */
function Redirect({ address }) {
  useLayoutEffect(() => location.replace(address), [address]);
  return null;
}

/**
 * Goes to another page, and leaves this one out of the browser's history.
 * @param {string} address
 */
export const redirect = (address) => component(Redirect, { address });
