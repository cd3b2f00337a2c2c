/**
 * The messages of PostgreSQL's protocol, version 3.0: {@code FrontendDecoder} and {@code
 * BackendWriter}.
 */
@NullMarked
package dev.starloom.pgwire.protocol;

import org.jspecify.annotations.NullMarked;
