package dev.starloom.init;

import dev.starloom.init.profile.ColumnNames;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the columns by which people know a table's rows. */
final class CaptionGuesser {
  private CaptionGuesser() {}

  /** One column, a first and a last name, or none. */
  static List<String> nameOf(DraftSource source) {
    List<String> labels = labelsOf(source);
    String subject = ColumnNames.joined(source.subject());
    return first(
            labels,
            column ->
                ColumnNames.joined(column).matches("(\\p{L})?(name|title)")
                    && !hasParts(labels)
                    && source.profile().of(column).filled() > 0)
        .or(
            () ->
                first(
                    labels,
                    column ->
                        List.of(subject, subject + "name", "fullname", "companyname")
                            .contains(ColumnNames.joined(column))))
        .map(List::of)
        .orElseGet(() -> partsIn(labels));
  }

  /** Its name, or else whatever describes each row. */
  static List<String> of(DraftSource source) {
    List<String> name = nameOf(source);
    boolean isKeyReadable =
        source.key.size() == 1
            && source.profile().of(source.key.get(0)).isLabel()
            && !ColumnNames.ID.has(source.key.get(0));
    if (!name.isEmpty() || isKeyReadable) {
      return name;
    }
    List<String> distinctive =
        labelsOf(source).stream()
            .filter(
                column -> source.profile().of(column).distinct() * 2 > source.profile().rowCount())
            .filter(column -> !ColumnNames.ID.has(column))
            .toList();
    return first(distinctive, column -> column.matches(".*(name|title|label|desc|description)"))
        .or(
            () ->
                first(
                    distinctive,
                    column -> labelsOf(source).size() == 1 && !ColumnNames.PERSONAL.has(column)))
        .stream()
        .toList();
  }

  private static List<String> labelsOf(DraftSource source) {
    return source.ownColumns().stream()
        .filter(column -> source.profile().of(column).isLabel())
        .toList();
  }

  private static boolean hasParts(List<String> labels) {
    return !partsIn(labels).isEmpty();
  }

  private static List<String> partsIn(List<String> labels) {
    List<String> parts =
        Stream.of(ColumnNames.FIRST_NAME, ColumnNames.LAST_NAME)
            .flatMap(part -> first(labels, part::has).stream())
            .toList();
    return parts.size() == 2 ? parts : List.of();
  }

  private static Optional<String> first(List<String> columns, Predicate<String> test) {
    return columns.stream().filter(test).findFirst();
  }
}
