package dev.starloom.init.profile;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What people usually mean by a column's name. Names are in lower case, and their words may run
 * together, as {@code UnitPrice} does.
 */
public enum ColumnNames {
  ID(
      "(?!(.*_)?(acid|grid|void|bid|mid|aid|kid|covid)$|.*(paid|valid|liquid|hybrid|fluid|humid|rapid|solid)$)"
          + "(.*(id|key|code|number|sku)|(.*_)?(no|nr|num|nbr|cd|ref|sk)|id_.+"
          + "|(order|invoice|item|line|part|account|cust|customer|emp|dept)no)"),
  LINE_NUMBER(".*(line|item|position|seq|sequence|sequential)(_?(id|no|nr|num|number))?|pos"),
  /** Whole numbers that say which, where or when, and not how much. */
  LABEL_NUMBER(
      "(is|has)_.*|.*(year|month|week|quarter|weekday|date|type|status|flag|class|category|version|priority|gender)"
          + "|(.*_)?(yr|fy|day|hour|minute|period|level|rank|grade|sex|index|line|seq|sequence|position)"),
  /** Codes that may look like numbers today, and are not. */
  DIGITS_AS_TEXT(".*(zip|postal|postcode|phone|fax|mobile).*"),
  COORDINATE(".*(latitude|longitude)|(.*_)?(lat|lon|lng|long)"),
  /** What a row comes to in money. */
  REVENUE(".*(sales|revenue|amount|total|turnover|spend).*|(.*_)?(amt|net|gross|paid|fare)(_.*)?"),
  MONEY(".*(price|cost|profit|freight|payment|charge|salary|value|budget).*|(.*_)?(fee|tax|tip)s?"),
  QUANTITY(".*(quantity|qty).*|(.*_)?units(_sold)?"),
  /** Of one unit, where there is a quantity. */
  PRICE(
      "(?!.*(total|extended|amount)).*price(_?each|_per_.*)?"
          + "(_?(usd|eur|gbp|inr|jpy|cny|cad|aud|nzd|chf|brl|mxn|sek|nok|dkk|pln|zar))?"),
  /** What the calendar says of a date too. */
  DATE_PART(".*(year|quarter|qtr|month|week|day|hour|minute)(_?(id|no|num|number|name))?"),
  DISCOUNT(".*discount.*"),
  /** What makes no sense added up. */
  AVERAGED(
      ".*(percent|pct|average|avg|rating|score|temperature|balance|_per_|price_?each|(unit|list)_?(price|cost)).*"
          + "|(.*_)?(rate|ratio|age|share|margin|speed|temp|stars|mean)(_.*)?|.*(tax|exchange)rate"),
  /** What there is at a time, which adds up across accounts and not over time. */
  BALANCE(
      "(?!.*(change|delta|diff|transfer|avg|average|percent|pct|ratio|life|cost|price)|(.*_)?(min|max|is|out)_)"
          + "(.*(balance|on_?hand|in_?stock|head_?count).*|(.*_)?bal(_.*)?"
          + "|(.*_)?(stock|inventory)(_?(level|qty|quantity|units|value|count))?)"),
  OPENING(".*(opening|begin|start|previous|before).*|(old|prev).*"),
  WEIGHT(".*(weight|share|percent|percentage|pct|allocation)"),
  DATED(".*(date|day|time|stamp|issued|created).*|.*_(dt|at|on|ts)|dt|ts"),
  /** When a row was last written, which says nothing of the business. */
  CHANGE_TIME(".*(modif|update|changed|edited|synced|etl_|loaded_|load_date|ingested).*"),
  CREATION_TIME(".*(creat|inserted).*"),
  /** A later step of an event, such as its shipping. */
  LATER_TIME(".*(ship|due|requir|return|deliver|expir|cancel|clos|approv|arriv|drop|estim|end).*"),
  BIRTH(".*birth.*|(.*_)?dob"),
  PARENT(".*(parent|manager|supervisor|boss|reports_?to|rolls_?up|subsidiary_?of).*|mgr(_?id)?"),
  FIRST_NAME(".*(first|given|fore)_?name|fname"),
  LAST_NAME(".*(last|family|sur)_?name|lname"),
  /** Says nothing without its table's name. */
  GENERIC("name|title|label|description|desc|code|type|status|notes?|text|value"),
  SECRET(
      ".*(password|passwd|passphrase|secret(?!ar)|api_?key|private_?key|access_?key|(credit_?)?card_?(number|no)$).*"
          + "|(.*_)?(pwd|pw|pass_hash|salt|cvv|cvc|pin|otp)(_hash)?|.*token(_hash|_digest)?"),
  PERSONAL(
      ".*(e_?mail|phone|mobile|birth|passport|iban|social_?security|national_?id|tax_?id"
          + "|(first|given|middle|last|family|sur|maiden|full|user|contact|nick)_?name).*"
          + "|(.*_)?(ssn|dob|fax|ip|login|fname|lname)|.*(address|street)(_?line)?_?\\d?");

  /** From the widest to the narrowest. */
  private static final List<String> PLACES =
      List.of(
          "continent",
          "country(?:_?region)?|nation",
          "region|territory",
          "state(?:_?province)?|province",
          "county|district",
          "city|town",
          "post(?:al)?_?code|zip(?:_?code)?");

  private static final Pattern PLACE =
      Pattern.compile("(.*?)_?(?:(" + String.join(")|(", PLACES) + "))(?:_?name)?");

  /**
   * A level of geography.
   *
   * @param owner whose place it is, such as {@code billing}; may be empty
   * @param depth from 0, for the widest
   */
  public record Place(String owner, int depth) {
    public boolean isRegion() {
      return PLACES.get(depth).startsWith("region");
    }

    public boolean isPostalCode() {
      return depth == PLACES.size() - 1;
    }
  }

  private final Pattern pattern;

  ColumnNames(String pattern) {
    this.pattern = Pattern.compile(pattern);
  }

  public boolean has(String column) {
    return pattern.matcher(column).matches();
  }

  /** {@code customer} for {@code customer_id}; empty for {@code id}. */
  public static String stemOf(String column) {
    return ID.has(column)
        ? column.replaceFirst("^id_|_?(uuid|guid|id|key|code|number|no|nr|num|nbr|cd|sk)$", "")
        : column;
  }

  /** The name without the underscores that only some people write. */
  public static String joined(String name) {
    return name.replace("_", "");
  }

  public static Optional<Place> placeOf(String column) {
    Matcher found = PLACE.matcher(column);
    for (int depth = 0; depth < PLACES.size() && found.matches(); depth++) {
      if (found.group(depth + 2) != null) {
        return Optional.of(new Place(found.group(1), depth));
      }
    }
    return Optional.empty();
  }
}
