/**
 * Answers SQL in PostgreSQL's dialect on schema {@code cube}, where each cube is a table. Start at
 * {@code CubeSql}, of which a server or a command makes one.
 *
 * <p>Every call that touches a cube takes the {@code CubeReader} that {@code Cubes.read(role,
 * cancellation, ...)} hands out. That gives it the role's view of one committed run, its timeout
 * and its cancel:
 *
 * <ul>
 *   <li>{@code CubeTable.allOf(reader)} lists the tables, with columns, types and comments.
 *   <li>{@code CubeSql.readsCubes(sql)} says whether a statement names schema {@code cube}. One
 *       that is sent here anyway, as under a search path, may leave the schema out.
 *   <li>{@code CubeSql.describe(reader, sql, parameterTypes)} gives its result's columns.
 *   <li>{@code CubeSql.run(reader, sql, parameters, sink)} runs it, and stops once the sink wants
 *       no more. The sink is called on the reader's thread.
 * </ul>
 *
 * <p>Within, {@code QueryBinder} resolves names, {@code CubeRows} finds the SELECTs on a cube,
 * {@code GroupedCells} reads their cells, and {@code QueryRunner} runs the rest.
 *
 * <p>Each refusal is a {@code Failure}: {@code BAD_SQL} for syntax, {@code UNKNOWN_NAME} for a
 * table, {@code UNKNOWN_COLUMN}, {@code CUBE_SQL_UNSUPPORTED} for what has no exact answer, {@code
 * SQL_FAILED} for a bad value or type, {@code TOO_LARGE}, {@code TIMEOUT} and {@code CANCELLED}.
 */
@NullMarked
package dev.starloom.cubesql;

import org.jspecify.annotations.NullMarked;
