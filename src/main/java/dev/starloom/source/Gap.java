package dev.starloom.source;

import java.util.Set;

/**
 * Rows that earlier runs loaded and that their source cannot give again.
 *
 * @param why such as "its file a.csv is gone"
 * @param columns those in which the rows may have had values
 */
public record Gap(String why, Set<String> columns) {}
