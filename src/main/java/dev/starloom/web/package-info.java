/** The HTTP server. */
@NullMarked
package dev.starloom.web;

import org.jspecify.annotations.NullMarked;
