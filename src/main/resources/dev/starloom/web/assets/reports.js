/** @import {ReportSummary, Visit} from "./types.js" */
import { awaited, useApi } from "./answers.js";
import { h, icon, to } from "./dom.js";
import { card, empty, heading } from "./ui.js";

/** @param {Visit} visit */
export function ReportsPage({ me }) {
  return awaited(useApi("reports"), (/** @type {ReportSummary[]} */ reports) => [
    heading("Reports", "Read them here, or take them away as a PDF, a workbook or CSV."),
    reports.length === 0
      ? card(null, empty("No reports yet", me.can_operate && "Declare one in the project, or save a pivot from Explore."))
      : h(".thirds", reports.map((report) => h("a.card.report", { href: to("reports", report.name) },
        h(".mark", icon("page")), h("h2", report.title), h("p.muted", report.description),
        h("p", report.parameters.map((each) => h("span.pill", each.label)), report.sent_after.map((each) => h("span.pill", `E-mailed after ${each}`)),
          report.is_withheld && h("span.pill", { title: "Its SQL reads whole tables, which a role's members cannot limit." }, "Not for limited roles"))))),
    me.is_limited && h("p.muted", "These show only the members that your role sees. Reports written in SQL read whole tables, so your role does not get them."),
  ]);
}
