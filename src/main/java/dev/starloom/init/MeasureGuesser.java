package dev.starloom.init;

import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableNames;
import dev.starloom.init.profile.TableProfile;
import dev.starloom.load.Relations;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells measures from the ids, codes and dates that are numbers too, and how each adds up. */
final class MeasureGuesser {
  private static final int CONVINCING = 20;

  /** Money comes first, as what people ask about first. */
  enum Kind {
    REVENUE,
    MONEY,
    OTHER_SUM,
    BALANCE,
    AVERAGE,
    /** A ledger's balance, which the cube takes from the fact of its month ends. */
    RUNNING_BALANCE
  }

  /** A number of a fact, and how the cube rolls it up. */
  record Measure(String column, Kind kind) {
    Measure withBalanceAs(Kind other) {
      return kind == Kind.BALANCE ? new Measure(column, other) : this;
    }
  }

  private MeasureGuesser() {}

  static List<String> measuresOf(DraftSource source) {
    return source.ownColumns().stream().filter(column -> isMeasure(source, column)).toList();
  }

  private static boolean isMeasure(DraftSource source, String column) {
    TableProfile.Values values = source.profile().of(column);
    if (!ColumnType.isNumber(values.type())
        || Stream.of(
                ColumnNames.ID,
                ColumnNames.DIGITS_AS_TEXT,
                ColumnNames.COORDINATE,
                ColumnNames.BIRTH)
            .anyMatch(names -> names.has(column))) {
      return false;
    }
    boolean isNamedSo =
        isAmount(column) || (ColumnNames.BALANCE.has(column) && !values.areWithin(0, 1));
    if (!values.isWhole() || (isNamedSo && !column.matches(".*(date|type|status|class)"))) {
      return true;
    }
    return !ColumnNames.LABEL_NUMBER.has(column)
        && !ColumnNames.CHANGE_TIME.has(column)
        && !source.columns.containsKey(column + "_name")
        && !(values.areWithin(0, 1) && source.profile().rowCount() >= CONVINCING)
        && !isSerial(source, column)
        && !isLongCode(values)
        && !NumericTimes.isTime(source, column);
  }

  static boolean isAmount(String column) {
    return ColumnNames.REVENUE.has(column)
        || ColumnNames.MONEY.has(column)
        || ColumnNames.QUANTITY.has(column);
  }

  private static boolean isSerial(DraftSource source, String column) {
    TableProfile profile = source.profile();
    TableProfile.Values values = profile.of(column);
    boolean isFirst = profile.columns().get(0).equals(column);
    return profile.isUnique(column)
        && (isFirst || profile.rowCount() >= CONVINCING)
        && values.most() - values.least() < source.read().rowCount() * 1.1;
  }

  /** Amounts vary in length, and account numbers do not. */
  private static boolean isLongCode(TableProfile.Values values) {
    return values.filled() >= CONVINCING
        && values.least() >= 1e6
        && Math.floor(Math.log10(values.least())) == Math.floor(Math.log10(values.most()));
  }

  /**
   * A fact's measures, the chief one first. A line without an amount gets one from its price.
   *
   * @param time the fact's, without which a stock adds up as any quantity does
   */
  static List<Measure> draft(
      DraftRows rows, @Nullable String time, Supplier<Optional<String>> listedPrice) {
    DraftSource source = rows.source();
    List<String> columns = measuresOf(source);
    List<String> balances =
        columns.stream().filter(column -> time != null && ColumnNames.BALANCE.has(column)).toList();
    Optional<String> quantity =
        Relations.minus(columns, balances).stream().filter(ColumnNames.QUANTITY::has).findFirst();
    List<Measure> measures = new ArrayList<>();
    for (String column : columns) {
      boolean isPerUnit =
          columns.stream().anyMatch(ColumnNames.QUANTITY::has) && ColumnNames.PRICE.has(column);
      measures.add(
          new Measure(
              column,
              isPerUnit || isFraction(source, column) || isRepeated(source, column)
                  ? Kind.AVERAGE
                  : balances.contains(column) ? Kind.BALANCE : kindOf(column)));
    }
    boolean lacksAmount =
        quantity.isPresent()
            && measures.stream().noneMatch(measure -> measure.kind() == Kind.REVENUE);
    List<String> perUnit =
        columns.stream()
            .filter(column -> measures.contains(new Measure(column, Kind.AVERAGE)))
            .toList();
    Optional<String> price =
        lacksAmount
            ? sellingPriceAmong(perUnit)
                .or(() -> time == null ? Optional.empty() : listedPrice.get())
            : Optional.empty();
    if (price.isPresent()) {
      String amount = factor(rows, price.get()) + " * " + quote(quantity.orElseThrow());
      Optional<String> discount =
          columns.stream().filter(column -> isFraction(source, column)).findFirst();
      String net =
          discount.map(column -> " * (1 - coalesce(" + factor(rows, column) + ", 0))").orElse("");
      measures.add(new Measure(rows.derive("amount", amount + net), Kind.REVENUE));
    }
    measures.sort(Comparator.comparing(Measure::kind));
    return measures;
  }

  static Optional<String> sellingPriceAmong(List<String> columns) {
    return columns.stream()
        .filter(ColumnNames.PRICE::has)
        .min(Comparator.comparing(column -> column.matches(".*(list|cost|buy|purchase).*")));
  }

  /**
   * Whether the column belongs to something that has several rows: an order's freight on each of
   * its lines, or a product's weight. A sum would count it many times.
   */
  private static boolean isRepeated(DraftSource source, String column) {
    TableProfile profile = source.profile();
    for (String id : source.columns.keySet()) {
      String stem = ColumnNames.stemOf(id);
      // A plan may fix the amount of each payment, which still adds up.
      boolean mayOwnIt =
          TableNames.EVENT.has(stem)
              ? !ColumnNames.QUANTITY.has(column) && !source.linkColumns().contains(id)
              : TableNames.isEntity(stem) && !isAmount(column);
      if (ColumnNames.ID.has(id)
          && mayOwnIt
          && !profile.isUnique(id)
          && hasOneTime(source, id, stem)) {
        TableProfile.Dependency dependency = profile.dependency(id, column);
        if (dependency.holds() && dependency.repeated() >= CONVINCING / 2) {
          source.notes.add(
              column + " is the same in all rows of one " + id + ", so the cube averages it.");
          return true;
        }
      }
    }
    return false;
  }

  /** An order's lines share its date; its equal instalments do not. */
  private static boolean hasOneTime(DraftSource source, String id, String stem) {
    return !TableNames.EVENT.has(stem)
        || TableRoles.eventTimesOf(source).stream()
            .limit(1)
            .allMatch(time -> source.profile().dependency(id, time).broken() == 0);
  }

  private static boolean isFraction(DraftSource source, String column) {
    return ColumnNames.DISCOUNT.has(column)
        && !ColumnNames.REVENUE.has(column)
        && source.profile().of(column).areWithin(0, 1);
  }

  private static Kind kindOf(String column) {
    if (ColumnNames.AVERAGED.has(column)) {
      return Kind.AVERAGE;
    }
    if (ColumnNames.QUANTITY.has(column)) {
      return Kind.OTHER_SUM;
    }
    boolean isPart = column.matches(".*(tax|discount|cost|fee|tip|toll|freight|refund|shipping).*");
    if (ColumnNames.REVENUE.has(column) && !isPart) {
      return Kind.REVENUE;
    }
    return isAmount(column) ? Kind.MONEY : Kind.OTHER_SUM;
  }

  /** With room for the product, whose decimal places are those of all its factors together. */
  private static String factor(DraftRows rows, String column) {
    ColumnType type = rows.originOf(column).values().type();
    if (type instanceof ColumnType.Decimal decimal && decimal.scale() > 4) {
      return "cast(" + quote(column) + " as decimal(38," + Math.min(decimal.scale(), 8) + "))";
    }
    return type.equals(ColumnType.INT) ? "cast(" + quote(column) + " as bigint)" : quote(column);
  }
}
