/**
 * PostgreSQL's types, their text and binary forms, and its errors. Start at {@link
 * dev.starloom.pgwire.value.PgType}.
 */
@NullMarked
package dev.starloom.pgwire.value;

import org.jspecify.annotations.NullMarked;
