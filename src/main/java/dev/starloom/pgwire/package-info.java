/**
 * PostgreSQL's protocol, by which BI tools read the model's tables and the cubes. Start at {@code
 * PgServer}, and follow a statement through {@code PgConnection} and {@code session.QueryRouter}.
 */
@NullMarked
package dev.starloom.pgwire;

import org.jspecify.annotations.NullMarked;
