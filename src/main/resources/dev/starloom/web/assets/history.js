// The versions of one key.

/** @import {Typed, Version, Visit} from "./types.js" */
import { useLayoutEffect, useState } from "preact/hooks";
import { awaited, useAnswer } from "./answers.js";
import { api } from "./api.js";
import { h, to } from "./dom.js";
import { exactMoment, plural } from "./format.js";
import { badge, card, empty } from "./ui.js";

const MOST_VERSIONS = 5000;

/**
 * @param {string} name
 * @param {string[]} values
 */
export const historyOf = (name, values) => to("tables", name, "history") + "?" + new URLSearchParams(values.map((value) => ["key", value]));

/** @param {{name: string, keyColumns: string[], visit: Visit}} props */
export function KeyHistory({ name, keyColumns, visit: { query, go } }) {
  const given = query.getAll("key");
  const [typed, setTyped] = useState(given);
  useLayoutEffect(() => setTyped(given), [String(query)]);
  const answer = useAnswer(String(query), async (signal) => /** @type {Version[]?} */ (given.length ? await api(`tables/${encodeURIComponent(name)}/versions?${query}`, { signal }) : null));
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    go(historyOf(name, typed));
    answer.again();
  };
  const input = (/** @type {number} */ place) => h("input", { name: "key", required: true, value: typed[place] ?? "",
    oninput: (/** @type {Typed} */ { currentTarget: { value } }) => setTyped(keyColumns.map((_, i) => (i === place ? value : typed[i] ?? ""))) });
  return [
    h("form.parameters", { onsubmit }, keyColumns.map((column, i) => h("label", column, input(i))), h("button.button.primary", "Show history")),
    given.length === 0
      ? card(null, empty("Follow one key through time", "Give a business key, or choose one under Rows."))
      : h(".sections", { "aria-busy": answer.isBusy || null }, awaited(answer, (versions) => timeline(versions ?? []))),
  ];
}

/** @param {Version[]} versions oldest first */
function timeline(versions) {
  if (versions.length === 0) return card(null, empty("No row has this key"));
  const shown = (/** @type {string?} */ value) => value ?? h("span.faint", "empty");
  const items = versions.map((version) => {
    return h("li", { class: version.is_current && "current" },
      h("h2", version.valid_from.startsWith("1900-01-01") ? "From the beginning" : `From ${exactMoment(version.valid_from)}`,
        !version.valid_to.startsWith("9999") && h("span.muted", `until ${exactMoment(version.valid_to)}`),
        version.is_deleted ? badge("deleted") : version.is_current && badge("current"),
        version.is_inferred && [badge("inferred"), h("span.muted", "A fact named it before its source did.")]),
      h("dl.card", Object.entries(version.values).map(([column, value]) => version.changed.includes(column)
        ? h(".changed", h("dt", column), h("dd", h("mark", shown(value)), h("del", shown(version.before[column]))))
        : h("div", h("dt", column), h("dd", shown(value))))));
  });
  return [h("ol.timeline", items.reverse()), versions.length === MOST_VERSIONS && h("p.muted", `These are the latest ${plural(MOST_VERSIONS, "version")}.`)];
}
