// The API's shapes, for JSDoc. docs/api.md describes them.

/** @typedef {{user: string, role: string, can_operate: boolean, is_limited: boolean, project: string, timezone: string}} Identity */
/** @typedef {{code: string, message: string, location?: {file: string, line: number}}} Problem */

/** @typedef {Event & {currentTarget: HTMLInputElement}} Typed */

/**
 * One showing of a page.
 * @typedef {object} Visit
 * @property {Identity} me
 * @property {string[]} path what follows the page's name in the address
 * @property {URLSearchParams} query
 * @property {(address: string) => void} go shows another address at once
 */

/** @typedef {{run_id: number, status: string, started_at: string, as_of: string, duration_ms: number?, schedule: string?, title: string?, error_code: string?, error: string?, rows_read: number?, rows_inserted: number?, rows_updated: number?, rows_deleted: number?, rows_rejected: number?}} Run */
/** @typedef {{name: string, kind: string, status: string, rows_read: number, rows_inserted: number, rows_updated: number, rows_unchanged: number, rows_deleted: number, rows_rejected: number, rows_loaded: number?, rows_merged: number?, rows_superseded: number?, rows_filtered: number?, duration_ms: number, notes: string?, error: string?}} Step */
/** @typedef {{name: string, started_at: string, outcome: string?, millis: number}} Activity */
/** @typedef {{id: number, schedule: string?, title: string, state: string, asked_at: string, not_before: string?, run_id: number?, activities: Activity[], problems: Problem[]}} Job */
/** @typedef {{name: string, kind: string, rows: number, loaded_at: string?, changed_at: string?, is_stale: boolean, written: number[]}} TableState */
/** @typedef {{name: string, run_id: number?, since: string, is_overdue: boolean}} SourceState */
/** @typedef {{allow: string[], allow_deletes: boolean}} Permit */
/** @typedef {{run_id: number, status: string, schedule: string?, title: string?, started_at: string, duration_ms: number?, error_code: string?, problems: Problem[], is_repeatable: boolean, permit: Permit}} LoggedRun */
/** @typedef {{raised_at: string, kind: string, subject: string, run_id: number?, message: string, undelivered: string?}} Alert */
/** @typedef {LoggedRun & {as_of: string, flags: string?, needed_permit: Permit, steps: Step[], steps_with_sql: string[], alerts: Alert[]}} RunDetail */
/** @typedef {{name: string, last: LoggedRun?, done_by: LoggedRun?, is_behind: boolean}} ScheduleState */
/** @typedef {{is_well: boolean, runs: Run[], last: LoggedRun?, committed_run: number?, jobs: Job[], next: {schedule: string, cron: string, at: string}[], schedules: string[], schedule_states: ScheduleState[], tables: TableState[], sources: SourceState[], left_behind: Record<string, number>, warnings: Record<string, number>, undelivered: string[], alerts: Alert[], concerns: Alert[], problems: Problem[]}} Overview */

/** @typedef {{id: string, name: string, kind: string, description: string?, origin: string?, inputs: string[], references: Record<string, string>}} Part */
/** @typedef {{table: string, column: string, type: string, is_key: boolean, history: string, source: string, source_column: string, rule: string, source_fields: string[], reports: string[], is_personal: boolean}} Mapped */
/** @typedef {{kind: string, owner: string, name: string}} LineageItem */
/** @typedef {{item: LineageItem, how: string, through: LineageItem, is_personal: boolean}} Reached */
/** @typedef {{item: LineageItem, is_personal: boolean, comes_from: Reached[], used_by: Reached[]}} ItemLineage */
/** @typedef {{node: Part, columns: Mapped[], business_key: string[], rows: number?, matches: number, order: {column: string, is_descending: boolean}, sample: TableBlock?}} TableDetail */
/** @typedef {{valid_from: string, valid_to: string, is_current: boolean, is_deleted: boolean, is_inferred: boolean, values: Record<string, string?>, changed: string[], before: Record<string, string?>}} Version */

/** @typedef {{value: unknown, text: string, tone?: string}} Cell */
/** @typedef {{type: "table", title: string, notes: string[], columns: {name: string, is_numeric: boolean}[], lines: {kind: string, depth: number, cells: Cell[]}[], line_count: number}} TableBlock */
/** @typedef {{type: "figures", title: string, notes: string[], figures: {label: string, cell: Cell}[]}} FiguresBlock */
/** @typedef {{x: number, y: number, series: number, tip: string}} Mark */
/** @typedef {{width: number, height: number, strokes: {points: number[], series: number}[], boxes: (Mark & {width: number, height: number})[], dots: (Mark & {is_visible: boolean})[], labels: {x: number, y: number, text: string, anchor: string}[]}} Drawing */
/** @typedef {{type: "chart", title: string, notes: string[], drawing: Drawing}} ChartBlock */
/** @typedef {TableBlock | FiguresBlock | ChartBlock} Block */
/** @typedef {{name: string, label: string, type: string, cube: string?, level: string?, choices: string[]}} Input */
/** @typedef {{name: string, title: string, description: string?, parameters: Input[], sent_after: string[], is_withheld: boolean}} ReportSummary */
/** @typedef {{from?: number, title?: string?, pivot?: Pivot?, show?: string, table?: boolean, ignore?: string[]}} ReportPart */
/** @typedef {{revision: string, file: string, title: string, description: string?, parts: ReportPart[]}} Draft */
/** @typedef {{name: string, label: string, value: string, text: string}} Argument */

/** @typedef {{dimension: string, name: string, field: string, is_attribute: boolean, is_time: boolean, facts: string[], levels: {name: string, field: string}[]}} Hierarchy */
/** @typedef {{name: string, description: string?, loaded_at: string, limits: string[], kpis: Kpi[], measures: {name: string, description: string?, folder: string?, has_rows: boolean, fact: string?}[], hierarchies: Hierarchy[], time: CubeTime?}} Cube */
/** @typedef {{calculations: string[], hierarchies: string[], dating: string[], year: string, month: string}} CubeTime */
/** @typedef {{name: string, description: string?, folder: string?, measures: Record<string, string>}} Kpi its measures by part: `value`, `goal`, `status`, `trend` */
/** @typedef {{by?: string, at?: string[], ascending: boolean}} Sort */
/** @typedef {{cube: string, measures: string[], rows: string[], columns: string[], filters: Record<string, string[]>, exclude: Record<string, string[]>, expand: string[], sort?: Sort, top?: number, totals?: boolean}} Pivot */
/** @typedef {{pivot: Pivot, show: string, captions: Record<string, string>, mdx?: string, origin?: {report: string, part?: number, revision?: string}}} View `origin` is the report that it was opened from */
/** @typedef {{text: string, member: string, field: string, is_open: boolean?}} Label */
/** @typedef {{path: Label[], measure: string, is_total: boolean}} GridColumn */
/** @typedef {{mdx: string, notes: string[], sorted_at: string[], row_levels: Record<string, string>, columns: GridColumn[], rows: {path: Label[], is_total: boolean, cells: Cell[]}[], row_count: number, column_count: number, is_row_count_exact: boolean, is_column_count_exact: boolean}} Grid */
/** @typedef {{member: string, text: string, within: string, label?: string}} Match */

export {};
