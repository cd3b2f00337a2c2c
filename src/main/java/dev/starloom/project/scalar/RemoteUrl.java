package dev.starloom.project.scalar;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An address on another machine, as users write it: its path may have blanks and wildcards, which a
 * {@link java.net.URI} refuses.
 *
 * @param scheme in lower case
 * @param user what stands before {@code @}, or nothing
 * @param host in lower case; for S3, the bucket as it is written
 * @param port the scheme's own if none is written
 * @param path empty, or starts with a slash
 * @param query without its question mark; only HTTP has one
 */
public record RemoteUrl(
    String scheme, String user, String host, int port, String path, String query) {
  private static final Pattern SCHEME = Pattern.compile("\\p{Alpha}[\\p{Alnum}+]+://");
  private static final Pattern PARTS =
      Pattern.compile(
          "(?is)(s3|sftp|https?)://(?:([^/?#]*)@)?([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?([/?#].*)?");
  private static final int LAST_PORT = 65_535;

  /** Whether a name is a URL of any kind, and so no path on this machine. */
  public static boolean isUrl(String text) {
    return SCHEME.matcher(text).lookingAt();
  }

  /** Empty unless it is a URL of S3, SFTP or HTTP. */
  public static Optional<RemoteUrl> tryParse(String text) {
    Matcher parts = PARTS.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String scheme = parts.group(1).toLowerCase(Locale.ROOT);
    String rest = parts.group(5) == null ? "" : parts.group(5);
    String[] pathAndQuery =
        scheme.startsWith("http") ? rest.split("#", 2)[0].split("\\?", 2) : new String[] {rest};
    RemoteUrl url =
        new RemoteUrl(
            scheme,
            parts.group(2) == null ? "" : parts.group(2),
            scheme.equals("s3") ? parts.group(3) : parts.group(3).toLowerCase(Locale.ROOT),
            parts.group(4) == null ? usualPortOf(scheme) : Integer.parseInt(parts.group(4)),
            pathAndQuery[0],
            pathAndQuery.length > 1 ? pathAndQuery[1] : "");
    return Optional.of(url)
        .filter(each -> each.port <= LAST_PORT)
        .filter(each -> each.path.isEmpty() || each.path.startsWith("/"));
  }

  /** For a text that validation has passed. */
  public static RemoteUrl of(String text) {
    return tryParse(text).orElseThrow();
  }

  /** A file's name or a URL, less an HTTP query, which may hold a signature. */
  public static String withoutQuery(String text) {
    return text.regionMatches(true, 0, "http", 0, 4) && isUrl(text)
        ? text.split("[?#]", 2)[0]
        : text;
  }

  private static int usualPortOf(String scheme) {
    return switch (scheme) {
      case "sftp" -> 22;
      case "http" -> 80;
      default -> 443;
    };
  }

  public boolean isHttp() {
    return scheme.startsWith("http");
  }

  public boolean isS3() {
    return scheme.equals("s3");
  }

  public boolean isSftp() {
    return scheme.equals("sftp");
  }

  /** Whether others on the network could read what is sent there. */
  public boolean isInTheClear() {
    return scheme.equals("http") && !host.matches("localhost|127(\\.\\d{1,3}){3}|\\[::1]");
  }

  public boolean hasOriginOf(RemoteUrl other) {
    return scheme.equals(other.scheme) && host.equals(other.host) && port == other.port;
  }

  /** Whether this is the other, or lies in or under it. */
  public boolean isWithin(RemoteUrl other) {
    return hasOriginOf(other)
        && (other.user.isEmpty() || other.user.equals(user))
        && (path + "/").startsWith(other.path.endsWith("/") ? other.path : other.path + "/");
  }

  /** The scheme, the host, and the port unless it is the usual one. */
  public String origin() {
    return scheme + "://" + host + (port == usualPortOf(scheme) ? "" : ":" + port);
  }

  /** Without the login and the query, so that it is fit for a message. */
  @Override
  public String toString() {
    return origin() + path;
  }
}
