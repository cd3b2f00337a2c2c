/** @import {ChartBlock, Cube, Grid, Label, View, Visit} from "./types.js" */
/** @import {Child} from "./dom.js" */
/** @import {Change} from "./view.js" */
import { api } from "./api.js";
import { chart, cutNote, tableBlock } from "./blocks.js";
import { h, must, swap, to } from "./dom.js";
import { fieldList, shelves } from "./fields.js";
import { moment, number, plural } from "./format.js";
import { pivotTable } from "./grid.js";
import { attempt, button, dialog, empty, exportMenu, loading, menu, notice, toast } from "./ui.js";
import { addressOf, locate, readView, unrelated } from "./view.js";

// A screenful or two comes at once; the rest, on request.
const ROWS = [50, 250, 1000, 5000];
const COLUMNS = [20, 60, 200];
const FIRST_POINTS = 400;
const MOST_CELLS = 200_000;

/** @param {Visit} visit */
export async function explorePage({ me, query, signal }) {
  /** @type {Cube[]} */
  const cubes = await api("cubes", { signal });
  if (cubes.length === 0) return empty("The project has no cube", "Declare one over its facts, and they can be pivoted here and in Excel.");
  const view = readView(query, cubes);
  const cube = must(cubes.find((each) => each.name === view.pivot.cube));
  const [fields, shelf, tools, editor, result, status] = [".fields", ".shelves", ".tools", ".editor", ".result", "footer"].map((spec) => h(spec));
  const opened = new Set();
  let asking = new AbortController();
  let showsMdx = view.mdx != null;
  let shown = { rows: ROWS[0], columns: COLUMNS[0] };
  let generated = "";

  /** @type {Change} */
  const change = (edit) => {
    const controlsBefore = controlled();
    delete view.mdx;
    const fieldsBefore = String([view.pivot.rows, view.pivot.columns]);
    edit(view);
    if (fieldsBefore !== String([view.pivot.rows, view.pivot.columns])) shown = { rows: ROWS[0], columns: COLUMNS[0] };
    history.pushState(null, "", addressOf(view));
    ask();
    if (controlled() !== controlsBefore) drawControls();
  };
  // Opening and sorting show only in the table, and painting the rest again would delay it.
  const controlled = () => JSON.stringify({ ...view, pivot: { ...view.pivot, expand: null, sort: view.pivot.top && view.pivot.sort } });

  const search = h("input", { type: "search", placeholder: "Find a field", "aria-label": "Find a field", oninput: () => drawControls() });
  function drawControls() {
    swap(fields, fieldList(cube, view, change, search.value, opened, drawControls));
    swap(shelf, shelves(cube, view, change));
    shelf.classList.toggle("idle", view.mdx != null);
    const toggleMdx = () => {
      showsMdx = !showsMdx;
      drawControls();
    };
    swap(tools, view.mdx == null && pivotTools(view, change), h(".actions.end",
      button("MDX", toggleMdx, { kind: "quiet", pressed: showsMdx }),
      button("Copy link", () => navigator.clipboard.writeText(location.href).then(() => toast("Link copied")), { icon: "link", iconOnly: true, kind: "quiet" }),
      view.mdx == null ? exportMenu("pivot?", () => ({ pivot: view.pivot, show: view.show, title: view.pivot.measures.join(", ") })) : exportMenu("mdx?", () => ({ mdx: view.mdx })),
      me.can_operate && view.mdx == null && button("Save as report", () => save(view))));
    drawEditor();
  }

  const drawEditor = () => swap(editor, showsMdx && mdxEditor(view, generated, change));

  async function ask() {
    asking.abort();
    const { signal } = (asking = new AbortController());
    const start = performance.now();
    result.ariaBusy = "true";
    // Fading a table means painting it again, which a quick answer should not wait for.
    const fading = setTimeout(() => result.classList.add("slow"), 300);
    try {
      const [content, size] = view.mdx == null ? await askPivot(signal) : await askMdx(view.mdx, signal);
      swap(result, content);
      swap(status, h("span", size), h("span.end", `${Math.round(performance.now() - start)} ms · loaded ${moment(cube.loaded_at)}`));
    } catch (error) {
      if (signal.aborted) return;
      swap(result, notice(error.message));
      swap(status);
    } finally {
      clearTimeout(fading);
    }
    result.classList.remove("slow");
    result.ariaBusy = null;
  }

  /** @param {AbortSignal} signal */
  async function askPivot(signal) {
    const isTrend = view.show === "line" && view.pivot.rows.length === 1 && locate(cube, view.pivot.rows[0]).hierarchy?.is_time;
    const rows = Math.max(shown.rows, isTrend ? FIRST_POINTS : 0);
    /** @type {{grid: Grid, charts: ChartBlock[]}} */
    const { grid, charts } = await api(`pivot?rows=${rows}&columns=${shown.columns}`, { body: { pivot: view.pivot, show: view.show }, signal });
    generated = grid.mdx;
    drawEditor();
    if (grid.rows.length === 0 || grid.columns.length === 0) return [[mismatches(cube, view), empty("No facts match", "Loosen a filter, or choose another measure.")], ""];
    /** @type {(label: string, isCut: boolean, rows: number | undefined, columns: number | undefined) => Child} */
    const more = (label, isCut, rows, columns) => isCut && rows && columns && rows * Math.min(columns, grid.column_count) <= MOST_CELLS
      && button(label, () => ((shown = { rows, columns }), ask()), { kind: "link" });
    const [lacksRows, lacksColumns] = [grid.row_count > grid.rows.length, grid.column_count > grid.columns.length];
    const size = `${extent(grid.rows.length, grid.row_count, grid.is_row_count_exact, "row")}, ${extent(grid.columns.length, grid.column_count, grid.is_column_count_exact, "column")}.`;
    return [[
      mismatches(cube, view),
      charts.map((each) => [charts.length > 1 && h("h2", each.title), chart(each.drawing, each.title)]),
      pivotTable(grid, view.pivot, change, (path, measure) => drill(view, path, measure)),
      view.pivot.rows.length + view.pivot.columns.length === 0 && empty("Choose a field", "Click one on the left to put it on the rows, or drag it to a shelf."),
    ], lacksRows || lacksColumns ? h(".actions",
      h("span.warning", size), "Totals and exports cover them all.",
      more("More rows", lacksRows, ROWS.find((count) => count > rows), shown.columns),
      more("More columns", lacksColumns, rows, COLUMNS.find((count) => count > shown.columns)),
    ) : `${size} Click a number for its fact rows.`];
  }

  drawControls();
  swap(result, loading());
  ask();
  const chooser = cubes.length === 1 ? h("h1", cube.name) : menu(cube.name, cubes.map(({ name }) => [name, () => (location.hash = "#/explore?cube=" + encodeURIComponent(name))]));
  return [h("aside", chooser, search, fields), h(".workspace", shelf, h("section.card", tools, editor, result, status))];
}

/**
 * Says why a measure has no numbers under a field.
 * @param {Cube} cube
 * @param {View} view
 */
function mismatches(cube, { pivot }) {
  const used = [...pivot.rows, ...pivot.columns, ...Object.keys({ ...pivot.filters, ...pivot.exclude })].flatMap((field) => locate(cube, field).hierarchy ?? []);
  const sentences = used.flatMap((each) => unrelated(cube, pivot, each).map((measure) => `${measure} is not recorded by ${each.dimension}, so it is empty there.`));
  return sentences.length > 0 && h("p.hint", { role: "status" }, [...new Set(sentences)].join(" "));
}

/**
 * @param {number} shown
 * @param {number} count
 * @param {boolean} isExact
 * @param {string} noun
 */
function extent(shown, count, isExact, noun) {
  return (count > shown ? `${number(shown)} of ${isExact ? "" : "at least "}` : "") + plural(count, noun);
}

/**
 * @param {string} mdx
 * @param {AbortSignal} signal
 */
async function askMdx(mdx, signal) {
  const block = await api("mdx", { body: { mdx }, signal });
  return [[tableBlock(block), cutNote(block)], `${plural(block.line_count, "row")}, from your MDX.`];
}

/**
 * @param {View} view
 * @param {Change} change
 */
function pivotTools({ pivot, show }, change) {
  const setTop = (/** @type {number | undefined} */ top) => () => change((view) => (view.pivot.top = top));
  const end = pivot.sort?.by && pivot.sort.ascending ? "Bottom" : "Top";
  const top = menu(pivot.top ? `${end} ${pivot.top}` : "All rows", [undefined, 5, 10, 25, 100].map((count) => [count ? `${end} ${count}` : "All rows", setTop(count)]), { kind: "quiet" });
  top.dataset.key = "top";
  return [
    h(".segments", { role: "group", "aria-label": "Show as" }, ["Table", "Bar", "Stacked", "Line"].map((label) =>
      button(label, () => change((view) => (view.show = label.toLowerCase())), { pressed: show === label.toLowerCase() }))),
    top,
    button("Totals", () => change((view) => (view.pivot.totals = pivot.totals === false ? undefined : false)), { kind: "quiet", pressed: pivot.totals !== false }),
    button("Swap rows and columns", () => change((view) => Object.assign(view.pivot, { rows: pivot.columns, columns: pivot.rows, sort: undefined, top: undefined })), { icon: "swap", iconOnly: true, kind: "quiet" }),
  ];
}

/**
 * @param {View} view
 * @param {string} generated
 * @param {Change} change
 */
function mdxEditor(view, generated, change) {
  const run = () => change((next) => (next.mdx = area.value));
  const onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run();
  const area = h("textarea", { "aria-label": "MDX", "data-key": "statement", spellcheck: "false", rows: 8, onkeydown }, view.mdx ?? generated);
  return [area, h(".actions", button("Run", run, { icon: "play", kind: "primary" }), view.mdx != null && button("Back to the pivot", () => change(() => {})), h("span.faint", "Ctrl+Enter"))];
}

/**
 * @param {View} view
 * @param {Label[]} path
 * @param {string} measure
 */
async function drill({ pivot }, path, measure) {
  const body = { pivot, at: path.map((label) => label.member), measure };
  const content = h(".rows", h(".body", loading()));
  const files = exportMenu("drill?", () => body);
  dialog([measure, ...path.map((label) => label.text)].join(" · "), content, files).classList.add("large");
  try {
    const block = await api("drill", { body });
    swap(content, tableBlock(block), h("footer", block.line_count > block.lines.length ? `The first ${number(block.lines.length)} fact rows. An export has up to 200,000.` : plural(block.line_count, "fact row")));
  } catch (error) {
    files.remove();
    swap(content, notice(error.message.replace(/^At line .*?`: /, "")));
  }
}

/** @param {View} view */
function save({ pivot, show }) {
  const title = h("input", { name: "title", required: true, maxlength: 200, autofocus: true });
  const submit = h("button.button.primary", "Save");
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    attempt(submit, async () => (location.hash = to("reports", (await api("reports", { body: { pivot, show, title: title.value } })).name)));
  };
  dialog("Save as a report", h("form.body", { onsubmit }, h("label", "Title", title), h("p.muted", "It becomes a file in the project, under models/reports."), submit));
}
