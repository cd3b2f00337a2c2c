package dev.starloom.init.profile;

import java.util.regex.Pattern;

/** What people usually mean by a table whose subject ends in a word. */
public enum TableNames {
  PERSON(
      "customer|client|employee|staff|user|person|people|member|patient|student|teacher|contact"
          + "|guest|passenger|driver|agent|author|owner|buyer|subscriber|rep|manager"),
  ORGANISATION("store|shop|branch|office|supplier|vendor|seller|shipper|carrier|company|warehouse"),
  THING("product|article|account|address|location|vehicle|device|asset|campaign|calendar"),
  EVENT(
      "order|sale|payment|invoice|transaction|purchase|shipment|booking|reservation|visit|trip"
          + "|ride|flight|call|claim|ticket|event|transfer|refund|return|review|rating|history"
          + "|entry|measurement|reading|ledger|journal|session|encounter|_log"),
  LINE("line|detail|.item|position");

  private final Pattern pattern;

  TableNames(String words) {
    this.pattern = Pattern.compile(".*(" + words + ")");
  }

  public boolean has(String subject) {
    return pattern.matcher(subject).matches();
  }

  /** Someone that business is done with or by. */
  public static boolean isParty(String subject) {
    return PERSON.has(subject) || ORGANISATION.has(subject);
  }

  /** What lasts, and so is no event, whatever dates and amounts it has. */
  public static boolean isEntity(String subject) {
    return isParty(subject) || THING.has(subject);
  }

  /** What one row is: {@code account} for {@code accounts} or {@code account_table}. */
  public static String subjectOf(String table) {
    return table
        .replaceFirst("^(source_(?=\\p{L}))?(dim_|fact_|tbl_|raw_|stg_)?(?=.)", "")
        .replaceFirst(
            "(?<=.)((_(table|tbl|data|dataset|doc|export|master|sample|sheet\\d*))+$|_fact(?=_|$))",
            "")
        .replaceFirst("(?<=mov|cook|calor)ies$", "ie")
        .replaceFirst("(?<=..)ies$", "y")
        .replaceFirst("(?<=ch|sh|x|ss|tus)es$|(?<=.[^su])s$", "");
  }
}
