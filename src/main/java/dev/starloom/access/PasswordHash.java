package dev.starloom.access;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * A salted, slow hash of a password. It names its own method, so that a later release can change
 * that.
 */
record PasswordHash(int iterations, String salt, String hash) {
  private static final String METHOD = "pbkdf2-sha256";
  private static final int ITERATIONS = 600_000;
  private static final int BITS = 256;
  private static final Pattern SPELLING =
      Pattern.compile(METHOD + "\\$([1-9]\\d{0,7})\\$([\\w-]+)\\$([\\w-]+)");
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Takes as long to check as a real one, and matches nothing. */
  static final PasswordHash DECOY = new PasswordHash(ITERATIONS, "decoy", "-");

  static PasswordHash of(String password) {
    String salt = randomText();
    return new PasswordHash(ITERATIONS, salt, derive(password, salt, ITERATIONS));
  }

  static Optional<PasswordHash> parse(String text) {
    Matcher parts = SPELLING.matcher(text);
    return parts.matches()
        ? Optional.of(
            new PasswordHash(Integer.parseInt(parts.group(1)), parts.group(2), parts.group(3)))
        : Optional.empty();
  }

  /** 120 random bits. */
  static String randomText() {
    byte[] bytes = new byte[15];
    RANDOM.nextBytes(bytes);
    return Base64.getUrlEncoder().encodeToString(bytes);
  }

  boolean matches(String password) {
    return MessageDigest.isEqual(bytes(derive(password, salt, iterations)), bytes(hash));
  }

  /** One round only: for remembering, in memory, a password that has just been checked in full. */
  String quick(String password) {
    return derive(password, hash, 1);
  }

  private static String derive(String password, String salt, int iterations) {
    try {
      PBEKeySpec spec = new PBEKeySpec(password.toCharArray(), bytes(salt), iterations, BITS);
      return Base64.getUrlEncoder()
          .withoutPadding()
          .encodeToString(
              SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                  .generateSecret(spec)
                  .getEncoded());
    } catch (GeneralSecurityException e) {
      throw new LinkageError("Every Java has PBKDF2", e);
    }
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  @Override
  public String toString() {
    return METHOD + "$" + iterations + "$" + salt + "$" + hash;
  }
}
