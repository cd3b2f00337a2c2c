/**
 * What JSON and XML share: paths, and making rows of nested records. Start at {@link
 * RecordCollector}.
 */
@NullMarked
package dev.starloom.source.format.nested;

import org.jspecify.annotations.NullMarked;
