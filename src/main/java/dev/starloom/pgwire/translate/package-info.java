/**
 * Types a query by PostgreSQL's rules, and writes it anew for an engine, so that it has
 * PostgreSQL's names, types and values there. None of a client's text reaches an engine but as a
 * quoted literal. Start at {@code PgTranslator}.
 */
@NullMarked
package dev.starloom.pgwire.translate;

import org.jspecify.annotations.NullMarked;
