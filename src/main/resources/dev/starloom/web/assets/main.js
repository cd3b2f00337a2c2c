// The frame around the pages, and the choice of page by the address.

/** @import {Child} from "preact" */
/** @import {Identity, Visit} from "./types.js" */
import { render } from "preact";
import { useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import { awaited, Reader, useAnswer } from "./answers.js";
import { api } from "./api.js";
import { ConnectPage } from "./connect.js";
import { button, menu } from "./controls.js";
import { DiffPage } from "./diff.js";
import { component, h, must, to } from "./dom.js";
import { ExplorePage } from "./explore.js";
import { setZone } from "./format.js";
import { toast } from "./layers.js";
import { ModelPage } from "./model.js";
import { OverviewPage } from "./overview.js";
import { ReportPage } from "./report.js";
import { ReportsPage } from "./reports.js";
import { JobPage, RunPage } from "./run.js";
import { RunsPage } from "./runs.js";
import { LineagePage } from "./column.js";
import { TablePage } from "./table.js";
import { empty, notice } from "./ui.js";

/** @typedef {(visit: Visit) => Child} Page */

/** `one` is for an address that goes on to name one. @type {Record<string, {tab: string, all?: Page, one?: Page}>} */
const PAGES = {
  overview: { tab: "Overview", all: OverviewPage },
  runs: { tab: "Runs", all: RunsPage, one: RunPage },
  jobs: { tab: "Runs", one: JobPage },
  diff: { tab: "Runs", all: DiffPage },
  model: { tab: "Model", all: ModelPage, one: ModelPage },
  tables: { tab: "Model", one: TablePage },
  lineage: { tab: "Model", one: LineagePage },
  explore: { tab: "Explore", all: ExplorePage },
  reports: { tab: "Reports", all: ReportsPage, one: ReportPage },
  connect: { tab: "Connect", all: ConnectPage },
};

/** @param {Identity} me */
const tabsOf = (me) => (me.is_limited ? ["Explore", "Reports", "Connect"] : ["Overview", "Runs", "Model", "Explore", "Reports", "Connect"]);

/** Unlike decodeURIComponent, it takes a stray percent sign. @param {string} part */
const unescaped = (part) => must(new URLSearchParams("part=" + part).get("part"));

function toggleTheme() {
  const chosen = document.documentElement.dataset.theme;
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = document.documentElement.dataset.theme = isDark ? "light" : "dark";
}

/**
 * @param {Identity} me
 * @param {string | undefined} current
 */
function bar(me, current) {
  const logOut = () => api("session", { method: "DELETE" }).then(() => location.reload());
  return h("header", { id: "bar" },
    button("Skip to the page", () => must(document.querySelector("main")).focus(), { kind: "skip" }),
    h("a.brand", { href: "#/" },
      h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: "M12 0l3 9 9 3-9 3-3 9-3-9-9-3 9-3z" })),
      "Starloom", h("span", me.project)),
    h("nav", { "aria-label": "Pages" }, tabsOf(me).map((tab) => h("a", { href: to(tab.toLowerCase()), "aria-current": tab === current ? "page" : null }, tab))),
    h(".actions",
      button("Dark or light", toggleTheme, { icon: "moon", iconOnly: true, kind: "quiet" }),
      menu(me.user, [[`Log out (${me.role})`, logOut]], { kind: "quiet" })));
}

/**
 * Says why a page cannot be drawn, such as a damaged address, until the address changes.
 * @param {{page: Page, hash: string, visit: Visit}} props
 */
function Guarded({ page, hash, visit }) {
  const [error, forget] = useErrorBoundary();
  useLayoutEffect(() => forget, [hash]);
  return error ? notice(error.message) : component(page, visit);
}

/** @param {{me: Identity}} props */
function App({ me }) {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  const go = (/** @type {string} */ address) => {
    if (address !== location.hash) history.pushState(null, "", address);
    setHash(location.hash);
  };
  const [address, query] = hash.startsWith("#/") ? hash.slice(2).split(/\?(.*)/) : [""];
  const [given, ...path] = address.split("/").map(unescaped);
  const name = given || tabsOf(me)[0].toLowerCase();
  const pages = Object.hasOwn(PAGES, name) ? PAGES[name] : null;
  const page = path[0] ? pages?.one : pages?.all;
  const key = page === pages?.all ? name : `${name}/${path[0]}`;
  useLayoutEffect(() => {
    document.title = `${pages?.tab ?? "Not found"} · ${me.project} · Starloom`;
    scrollTo(0, 0);
  }, [key]);
  return component(Reader.Provider, { value: me, children: [
    bar(me, pages?.tab),
    h("main", { class: name, tabindex: -1 }, page
      ? component(Guarded, { key, page, hash, visit: { me, path, query: new URLSearchParams(query), go } })
      : empty("There is no such page", h("a", { href: "#/" }, "Go to the start"))),
  ] });
}

/** A login link takes the place of whoever is logged in. */
function followLink() {
  const ticket = /^#login=(.+)/.exec(location.hash)?.[1];
  if (!ticket) return;
  history.replaceState(null, "", "#/");
  api("session", { body: { ticket } }).then(
    () => location.reload(),
    (error) => toast(error.code === "NO_LOGIN" ? "That link has been used, or is too old. You are still logged in as before." : error.message));
}

function Start() {
  const session = useAnswer("session", async () => {
    /** @type {Identity} */
    const me = await api("session");
    setZone(me.timezone);
    return me;
  });
  return session.data ? component(App, { me: session.data }) : h("main", awaited(session, () => null));
}

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
addEventListener("hashchange", followLink);
followLink();
render(component(Start, {}), must(document.getElementById("app")));
