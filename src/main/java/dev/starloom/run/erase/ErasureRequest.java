package dev.starloom.run.erase;

import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Findings;
import dev.starloom.error.Problems;
import dev.starloom.error.Words;
import dev.starloom.load.erase.ErasedKey;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Source;
import dev.starloom.source.value.Masking;
import dev.starloom.type.Column;
import dev.starloom.type.TypedInput;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Whom to erase.
 *
 * @param keys as typed; the values of a key with several columns are separated by commas
 * @param allowed the tables and columns that may lose more than those people's values
 */
public record ErasureRequest(String source, List<String> keys, Set<String> allowed) {
  private static final int MOST_KEYS = 100_000;
  private static final Pattern FIELD =
      Pattern.compile("\\G\\s*(?:\"((?:[^\"]|\"\")*+)\"\\s*|([^,]*))(,|$)");

  public ErasureRequest {
    source = source.toLowerCase(Locale.ROOT);
    if (keys.size() > MOST_KEYS) {
      throw Failure.of(
          ErrorCode.TOO_LARGE, "One erasure takes up to 100,000 keys. Split the list.");
    }
  }

  /** The source, if it has anything that can be erased by key. */
  public Source sourceIn(Project project) {
    Map<String, Source> sources = project.definition().sources();
    Source found = sources.get(source);
    if (found == null) {
      throw Failure.of(
          ErrorCode.UNKNOWN_NAME,
          "The project has no source \""
              + source
              + "\". "
              + DidYouMean.hint(source, sources.keySet()));
    }
    Problems problems = new Problems();
    Findings findings = new Findings(source, project.placeOf(source), problems);
    findings.require(
        !found.personal().isEmpty(),
        "personal",
        "lists nothing to erase. Name its columns, as in personal: [name, email].");
    findings.require(!found.key().isEmpty(), "key", "has no key to tell whose rows to erase.");
    problems.throwIfAny();
    return found;
  }

  /** The keys as the source's rows have them. A line that names the key's columns is a heading. */
  public List<ErasedKey> keysOf(SourceTarget target, Masking masking) {
    List<String> names = target.source().key();
    List<Column> key = Column.pick(target.columns(), names);
    Set<ErasedKey> all = new LinkedHashSet<>();
    for (String line : keys) {
      List<String> parts = partsOf(line, key.size());
      if (all.isEmpty()
          && keys.size() > 1
          && String.join(",", parts).equalsIgnoreCase(String.join(",", names))) {
        continue;
      }
      if (parts.size() != key.size() || parts.contains("")) {
        throw refusal(
            line, "its key is " + String.join(", ", names) + ", and needs a value for each column");
      }
      all.add(
          new ErasedKey(
              source,
              names,
              IntStream.range(0, key.size())
                  .mapToObj(i -> valueOf(parts.get(i), key.get(i), masking))
                  .toList()));
    }
    if (all.isEmpty()) {
      throw Failure.of(ErrorCode.BAD_CALL, "Name whom to erase, with --key VALUE or --keys FILE.");
    }
    return List.copyOf(all);
  }

  private static List<String> partsOf(String line, int wanted) {
    List<String> parts = new ArrayList<>();
    Matcher field = FIELD.matcher(line);
    for (boolean hasMore = true; hasMore && field.find(); hasMore = !field.group(3).isEmpty()) {
      parts.add(
          field.group(1) == null ? field.group(2).strip() : field.group(1).replace("\"\"", "\""));
    }
    return wanted == 1 && parts.size() > 1 ? List.of(line.strip()) : parts;
  }

  private String valueOf(String text, Column column, Masking masking) {
    Object value =
        TypedInput.parse(Normalizer.normalize(text, Normalizer.Form.NFC), column.type())
            .orElseThrow(
                () ->
                    refusal(
                        text,
                        column.name() + " takes " + TypedInput.describeExpected(column.type())));
    String plain = ErasedKey.textOf(value);
    if (plain.chars().anyMatch(Character::isISOControl)) {
      throw refusal(text, "it has a control character");
    }
    return masking
        .of(column.name())
        .map(mask -> mask.apply(mask.markedIfMasked(plain)))
        .orElse(plain);
  }

  private Failure refusal(String key, String why) {
    return Failure.of(
        ErrorCode.BAD_VALUE,
        "\""
            + Words.abbreviate(key, 80)
            + "\" is no key of "
            + source
            + ": "
            + why
            + ". Nothing was changed.");
  }
}
