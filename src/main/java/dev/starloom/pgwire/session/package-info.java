/** A client's settings, transaction, statements and cursors. Start at {@code PgSession}. */
@NullMarked
package dev.starloom.pgwire.session;

import org.jspecify.annotations.NullMarked;
