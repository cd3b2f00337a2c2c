package dev.starloom.init;

import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableNames;
import dev.starloom.init.profile.TableProfile;
import dev.starloom.type.ColumnType;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/** Finds the columns that have no place in a warehouse, and those that are about a person. */
final class SensitiveColumns {
  private static final String SECRET = "likely secret.";
  private static final String BYTES = "pictures, other bytes or a search index.";
  private static final String PASSWORD_HASH =
      "\\$(2[abxy]|argon2\\w*|scrypt|pbkdf2[\\w-]*|[156])\\$.{20,}|pbkdf2_\\w+\\$.{20,}";
  private static final String ENCODED_BYTES =
      "data:\\w+/[\\w.+-]+;base64,.*|(\\\\x|0x)[0-9A-Fa-f]{200,}|(/9j/|iVBORw0KGgo|R0lGOD)[\\w+/=]{50,}";
  private static final String EMAIL = "[^@ ]+@[^@ ]+\\.\\pL+";

  private SensitiveColumns() {}

  /** Before the first read, so that these values are never fetched. */
  static void leaveOutByName(DraftSource source, Collection<String> opaque, DraftLog log) {
    leaveOut(
        source,
        column -> ColumnNames.SECRET.has(column) && mayBeSecret(source, column),
        SECRET,
        log);
    leaveOut(source, column -> opaque.contains(column) && !ColumnNames.ID.has(column), BYTES, log);
  }

  private static boolean mayBeSecret(DraftSource source, String column) {
    ColumnType type = source.typeOf(column);
    return !ColumnType.isTime(type) && !type.equals(ColumnType.BOOLEAN);
  }

  /** Whether any was left out. */
  static boolean leaveOutByValue(DraftSource source, DraftLog log) {
    int before = source.columns.size();
    // Without a header, every field must be listed.
    if (!source.settings.containsKey("header")) {
      leaveOut(source, column -> allMatch(source, column, 20, PASSWORD_HASH), SECRET, log);
      leaveOut(source, column -> allMatch(source, column, 50, ENCODED_BYTES), BYTES, log);
    }
    return source.columns.size() < before;
  }

  private static void leaveOut(
      DraftSource source, Predicate<String> test, String why, DraftLog log) {
    List<String> found =
        source.columns.keySet().stream()
            .filter(column -> !source.key.contains(column) && test.test(column))
            .toList();
    found.forEach(source.columns::remove);
    log.leaveOut(found.stream().map(column -> source.name + "." + column).toList(), why);
  }

  private static boolean allMatch(DraftSource source, String column, int length, String shape) {
    TableProfile.Values values = source.profile().of(column);
    return values.type().equals(ColumnType.TEXT)
        && values.most() >= length
        && !source
            .profile()
            .hasRowWhere(
                "%s <> '' and not regexp_full_match(%1$s, %s)"
                    .formatted(quote(column), literal(shape)));
  }

  static List<String> personalIn(DraftSource source) {
    return source.ownColumns().stream().filter(column -> isPersonal(source, column)).toList();
  }

  private static boolean isPersonal(DraftSource source, String column) {
    ColumnType type = source.typeOf(column);
    if (ColumnNames.BIRTH.has(column)) {
      return true;
    }
    String owner = column.replaceFirst("_?name$", "");
    return type.equals(ColumnType.TEXT)
        && ((ColumnNames.PERSONAL.has(column) && !column.matches(".*(type|status|country)"))
            || TableNames.PERSON.has(owner.isEmpty() ? source.subject() : owner)
            || allMatch(source, column, 6, EMAIL));
  }
}
