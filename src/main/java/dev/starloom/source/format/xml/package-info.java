/** Splits XML files into cells. Start at {@link XmlFormat}. */
@NullMarked
package dev.starloom.source.format.xml;

import org.jspecify.annotations.NullMarked;
