/** DuckDB, as a warehouse and as the workbench for sources. */
@NullMarked
package dev.starloom.engine.duckdb;

import org.jspecify.annotations.NullMarked;
