/** The command line: each command parses its call, calls one operation and renders the result. */
@NullMarked
package dev.starloom.cli;

import org.jspecify.annotations.NullMarked;
