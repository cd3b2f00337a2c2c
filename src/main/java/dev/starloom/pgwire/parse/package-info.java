/**
 * Parses PostgreSQL's SQL, as far as a reader needs it. Start at {@link
 * dev.starloom.pgwire.parse.PgCommandParser}.
 */
@NullMarked
package dev.starloom.pgwire.parse;

import org.jspecify.annotations.NullMarked;
