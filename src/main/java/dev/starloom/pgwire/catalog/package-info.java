/**
 * {@code pg_catalog} and {@code information_schema}, as one login sees them. Start at {@code
 * PgCatalog}.
 */
@NullMarked
package dev.starloom.pgwire.catalog;

import org.jspecify.annotations.NullMarked;
