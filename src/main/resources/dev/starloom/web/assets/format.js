// Times are shown in the project's zone, as the warehouse stores them.

let zone = "UTC";

/** @param {string} name */
export function setZone(name) {
  try {
    zone = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    // A zone that only Java knows leaves the next firings in UTC.
  }
}

/**
 * A wall time, or an instant's, as if it were in UTC.
 * @param {string} time
 */
function wall(time) {
  const text = time.endsWith("Z") ? new Date(time).toLocaleString("sv", { timeZone: zone }) : time;
  return new Date(text.replace(" ", "T") + "Z");
}

const now = () => wall(new Date().toISOString());

/** @param {number?} count */
export const number = (count) => (count == null ? "" : count.toLocaleString("en"));

/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number?} millis */
export function duration(millis) {
  if (millis == null) return "";
  if (millis < 1000) return `${Math.round(millis)}\u00a0ms`;
  if (millis < 60_000) return `${(millis / 1000).toFixed(1)}\u00a0s`;
  const seconds = Math.round(millis / 1000);
  return seconds < 3600
    ? `${Math.floor(seconds / 60)} min ${seconds % 60} s`
    : `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** @param {string} time */
export function moment(time) {
  const date = wall(time);
  const year = date.getUTCFullYear() === now().getUTCFullYear() ? undefined : "numeric";
  const day = date.toLocaleDateString("en-GB", { timeZone: "UTC", day: "numeric", month: "short", year });
  return `${day}, ${date.toISOString().slice(11, 16)}`;
}

/** With its year and its seconds, for times that may lie close together. @param {string} time */
export function exactMoment(time) {
  const day = wall(time).toLocaleDateString("en-GB", { timeZone: "UTC", day: "numeric", month: "short", year: "numeric" });
  return `${day}, ${time.slice(11)}`;
}

/** @param {string} time */
export function relative(time) {
  const minutes = (wall(time).getTime() - now().getTime()) / 60_000;
  if (Math.abs(minutes) < 1) return minutes > 0.05 ? "in a moment" : "just now";
  const words = new Intl.RelativeTimeFormat("en");
  if (Math.abs(minutes) < 60) return words.format(Math.round(minutes), "minute");
  if (Math.abs(minutes) < 48 * 60) return words.format(Math.round(minutes / 60), "hour");
  return words.format(Math.round(minutes / 1440), "day");
}
