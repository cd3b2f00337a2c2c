/** Pivots and reports: their data, and their pages, PDFs, workbooks and CSV. */
@NullMarked
package dev.starloom.report;

import org.jspecify.annotations.NullMarked;
