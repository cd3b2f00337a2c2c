/** @import {Problem} from "./types.js" */
import { must } from "./dom.js";

/** @typedef {{body?: object, method?: string, signal?: AbortSignal}} Options */

/**
 * @param {string} path
 * @param {Options} options
 */
async function request(path, { body, method, signal }) {
  const reply = await fetch("api/" + path, {
    method: method ?? (body ? "POST" : "GET"),
    headers: body ? { "Content-Type": "application/json" } : {},
    body: body && JSON.stringify(body),
    signal,
  }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is it still running?");
  });
  // The same address then shows the login form, and afterwards this view.
  if (reply.status === 401 && !(path === "session" && body)) location.reload();
  if (reply.ok) return reply;
  const problems = (await reply.json().catch(() => null))?.problems;
  throw Object.assign(new Error(problems ? describe(problems) : `The server answered ${reply.status}.`), { code: problems?.[0].code, offset: problems?.[0].offset });
}

/** @param {Problem[]} problems */
export function describe(problems) {
  return problems.map(({ location: at, message }) => (at ? `${at.file}:${at.line}  ` : "") + message).join("\n");
}

/**
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function api(path, options = {}) {
  return (await request(path, options)).json();
}

/**
 * A cube's answer, and the end of the load that it is from.
 * @param {string} path
 * @param {Options} options
 * @returns {Promise<{answer: any, loadedAt: string}>}
 */
export async function askCube(path, options) {
  const reply = await request(path, options);
  return { answer: await reply.json(), loadedAt: must(reply.headers.get("Starloom-Loaded-At")) };
}

/**
 * Saves an answer as a file.
 * @param {string} path
 * @param {object} [body]
 */
export async function download(path, body) {
  const reply = await request(path, { body });
  const name = decodeURIComponent(must(reply.headers.get("Content-Disposition")).split("UTF-8''")[1]);
  const href = URL.createObjectURL(await reply.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
