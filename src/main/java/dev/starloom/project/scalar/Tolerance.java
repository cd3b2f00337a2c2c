package dev.starloom.project.scalar;

import dev.starloom.type.Scalar;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How far a number may be from the one expected: by an amount, or by a percentage of that. */
public record Tolerance(BigDecimal amount, boolean isPercent) implements Scalar {
  public static final Tolerance NONE = new Tolerance(BigDecimal.ZERO, /* isPercent= */ false);

  private static final Pattern FORM = Pattern.compile("(\\d{1,30}(?:\\.\\d{1,30})?) ?(%?)");

  public static Tolerance parse(String text) {
    Matcher form = FORM.matcher(text.strip());
    if (!form.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is neither an amount such as 0.01 nor a share such as 0.5%.");
    }
    return new Tolerance(new BigDecimal(form.group(1)), !form.group(2).isEmpty());
  }

  public boolean allows(BigDecimal found, BigDecimal expected) {
    BigDecimal most = isPercent ? expected.abs().multiply(amount).movePointLeft(2) : amount;
    return found.subtract(expected).abs().compareTo(most) <= 0;
  }

  @Override
  public String toString() {
    return amount.toPlainString() + (isPercent ? "%" : "");
  }
}
