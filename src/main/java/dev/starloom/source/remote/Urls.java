package dev.starloom.source.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.project.scalar.RemoteUrl;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Builds HTTP addresses, in which users' and servers' text stays text. */
public final class Urls {
  /** What browsers escape for their users, and {@link URI} refuses. */
  private static final Pattern UNESCAPED =
      Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]|%(?!\\p{XDigit}{2})");

  private Urls() {}

  public static URI of(RemoteUrl url) {
    return URI.create(
        url.origin()
            + escaped(url.path().isEmpty() ? "/" : url.path())
            + (url.query().isEmpty() ? "" : "?" + escaped(url.query())));
  }

  private static String escaped(String text) {
    return UNESCAPED.matcher(text).replaceAll(bad -> Matcher.quoteReplacement(encode(bad.group())));
  }

  /** Where a server's link leads, which may be relative. */
  public static URI resolve(URI base, String link) throws IOException {
    String target = link.strip().split("#", 2)[0];
    try {
      if (!RemoteUrl.isUrl(target)) {
        // URI.resolve would drop the path's last part before a bare query.
        String path = target.isEmpty() || target.startsWith("?") ? base.getRawPath() : "";
        target = base.resolve(new URI(path + escaped(target))).toString();
      }
    } catch (URISyntaxException e) {
      throw new IOException("the server gave a link that is no URL", e);
    }
    RemoteUrl url =
        RemoteUrl.tryParse(target)
            .filter(RemoteUrl::isHttp)
            .orElseThrow(() -> new IOException("the server gave a link that is no HTTP URL"));
    if (url.scheme().equals("http") && base.getScheme().equals("https")) {
      throw new IOException("the server leads on to " + url + ", which is not encrypted");
    }
    return of(url);
  }

  public static boolean haveSameOrigin(URI one, URI other) {
    return RemoteUrl.of(one.toString()).hasOriginOf(RemoteUrl.of(other.toString()));
  }

  /** The address with these query parameters, in place of any of their names. */
  public static URI with(URI uri, Map<String, String> parameters) {
    if (parameters.isEmpty()) {
      return uri;
    }
    List<String> pairs = new ArrayList<>();
    if (uri.getRawQuery() != null) {
      pairs.addAll(List.of(uri.getRawQuery().split("&", -1)));
      pairs.removeIf(
          pair -> parameters.containsKey(URLDecoder.decode(pair.split("=", 2)[0], UTF_8)));
    }
    pairs.add(form(parameters));
    return URI.create(uri.toString().split("\\?", 2)[0] + "?" + String.join("&", pairs));
  }

  static String form(Map<String, String> fields) {
    return fields.entrySet().stream()
        .map(field -> encode(field.getKey()) + "=" + encode(field.getValue()))
        .collect(Collectors.joining("&"));
  }

  /** Escapes all but RFC 3986's unreserved characters. */
  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~");
  }
}
