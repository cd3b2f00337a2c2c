package dev.starloom.engine.spark;

import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.names;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.starloom.engine.WriteLocks;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Blame;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The empty table whose one property is the latest {@link CommitManifest}. Each writer renames it
 * after itself, so the catalog refuses the commit of any writer that another has followed.
 */
final class CommitPointer {
  static final String PREFIX = "ledger_";
  private static final String PROPERTY = "starloom.decision";
  private static final int TRIES = 3;
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private final IcebergCatalog iceberg;
  private @Nullable Table table;

  CommitPointer(IcebergCatalog iceberg) {
    this.iceberg = iceberg;
  }

  CommitManifest read() {
    for (int tries = 1; ; tries++) {
      if (table == null) {
        table = iceberg.namespaces().contains(Table.INTERNAL) ? find().orElse(null) : null;
      }
      try {
        return table == null
            ? CommitManifest.none(iceberg.url())
            : decode(iceberg.property(table, PROPERTY));
      } catch (Failure maybeRenamed) {
        table = null;
        if (tries == TRIES || maybeRenamed.blame() == Blame.PROJECT) {
          throw maybeRenamed;
        }
      }
    }
  }

  private Optional<Table> find() {
    List<Table> found =
        iceberg.tablesBeside(Table.internal(PREFIX)).stream()
            .filter(each -> each.name().startsWith(PREFIX))
            .toList();
    if (found.size() > 1) {
      throw Failure.of(
          ErrorCode.TWO_LEDGERS,
          "Two first runs started at once, and left "
              + names(found.stream().map(Table::name).toList())
              + " in the namespace starloom. Stop both, and drop the one that has recorded less.");
    }
    return found.stream().findFirst();
  }

  /** Becomes the one writer that can commit, and gives the last commit. */
  CommitManifest claim(String writer) {
    Table mine = Table.internal(PREFIX + writer);
    Optional<Table> theirs = find();
    if (theirs.isPresent()) {
      // What this writer would refuse, it must not take.
      decode(iceberg.property(theirs.get(), PROPERTY));
      iceberg.rename(theirs.get(), mine);
    } else {
      iceberg.run(
          "create table "
              + iceberg.nameOf(mine)
              + " (unused int) using iceberg tblproperties ("
              + "'write.metadata.delete-after-commit.enabled' = 'true', "
              + propertyOf(CommitManifest.none(iceberg.url()))
              + ")");
      find();
    }
    table = mine;
    return decode(iceberg.property(mine, PROPERTY));
  }

  static Failure overtaken() {
    return WriteLocks.busy("a writer that started meanwhile, so this one changed nothing");
  }

  /** Whether no other writer has come since {@link #claim}. */
  boolean isStillClaimed() {
    return find().equals(Optional.ofNullable(table));
  }

  void record(CommitManifest manifest) {
    iceberg.alter(requireNonNull(table), "set tblproperties (" + propertyOf(manifest) + ")");
  }

  /** In hexadecimal, because Spark hides a property with a word such as "token" in it. */
  private static String propertyOf(CommitManifest manifest) {
    try {
      return literal(PROPERTY)
          + " = "
          + literal(HexFormat.of().formatHex(JSON.writeValueAsBytes(manifest)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private CommitManifest decode(String property) {
    CommitManifest manifest = parse(property);
    if (!manifest.namespace().equals(iceberg.url().namespace())) {
      throw Failure.of(
          ErrorCode.OTHER_WAREHOUSE,
          "The catalog "
              + iceberg.url().catalog()
              + " holds the warehouse of the namespace "
              + manifest.namespace()
              + ". Two would share their stage and log, so give each a catalog of its own.");
    }
    return manifest;
  }

  static CommitManifest parse(String property) {
    try {
      JsonNode tree = JSON.readTree(HexFormat.of().parseHex(property));
      if (tree.path("format").asInt() > CommitManifest.FORMAT) {
        throw Failure.of(
            ErrorCode.NEWER_FORMAT,
            "This warehouse is from a later Starloom. Upgrade Starloom. Nothing was changed.");
      }
      return JSON.treeToValue(tree, CommitManifest.class);
    } catch (IOException | IllegalArgumentException e) {
      throw Failure.of(
              ErrorCode.BAD_LEDGER,
              "The property " + PROPERTY + " of the warehouse's ledger table is damaged.")
          .causedBy(e);
    }
  }
}
