package dev.starloom.project.validate;

import dev.starloom.error.Findings;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Remote;
import dev.starloom.project.yaml.Setting;
import dev.starloom.project.yaml.Variables;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules for remotes, and for the URLs that sources read. */
final class RemoteRules {
  private static final Set<String> FOR_ALL =
      Set.of("url", "recheck", "timeout", "retries", "max_size");
  private static final Set<String> FOR_S3 =
      Set.of("endpoint", "region", "access_key", "secret_key", "session_token", "certificate");
  private static final Set<String> FOR_SFTP =
      Set.of("user", "password", "private_key", "passphrase", "host_key", "known_hosts");
  private static final Set<String> FOR_HTTP =
      Set.of("user", "password", "token", "oauth", "headers", "parameters", "certificate");

  /** Those that the HTTP client writes itself. */
  private static final Set<String> RESERVED_HEADERS =
      Set.of("accept-encoding", "connection", "content-length", "expect", "host", "upgrade");

  private static final String HEADER_VALUE = "[\\x20-\\x7e]+";

  private RemoteRules() {}

  static void check(Remote remote, Findings findings, Definition definition) {
    RemoteUrl url = RemoteUrl.tryParse(remote.url()).orElse(null);
    if (url == null || !url.query().isEmpty()) {
      findings.report("url", "needs a url such as s3://bucket, sftp://host or https://host.");
      return;
    }
    requireNoLoginIn(url, "url", findings);
    definition
        .remoteOf(url)
        .filter(first -> !first.equals(remote))
        .ifPresent(first -> findings.report("url", "has the same url as " + first.name() + "."));
    Set<String> own = url.isS3() ? FOR_S3 : url.isSftp() ? FOR_SFTP : FOR_HTTP;
    for (Setting setting : Setting.writtenIn(Remote.class)) {
      findings.require(
          FOR_ALL.contains(setting.key())
              || own.contains(setting.key())
              || !setting.isStatedIn(remote),
          setting.key(),
          "has " + setting.key() + ", which is not for " + url.scheme() + "://.");
    }
    findings.require(!remote.patience().isZero(), "timeout", "would time out at once.");
    findings.require(remote.mostRetries() >= 0, "retries", "needs 0 or more retries.");
    if (url.isS3()) {
      checkS3(remote, findings);
    } else if (url.isSftp()) {
      checkSftp(remote, findings);
    } else {
      checkHttp(remote, url, findings);
    }
  }

  private static void checkS3(Remote remote, Findings findings) {
    String endpoint = remote.endpoint();
    String region = remote.region();
    findings.require(
        endpoint != null || region != null,
        "url",
        "needs the bucket's region on Amazon S3, or the endpoint of another store.");
    findings.require(
        endpoint == null
            || httpUrl(endpoint.replace("{bucket}", "bucket"))
                .filter(url -> url.query().isEmpty())
                .isPresent(),
        "endpoint",
        "needs an endpoint such as https://s3.example.com:9000.");
    findings.require(
        region == null || region.matches("[\\w-]+"), "region", "needs a region such as eu-west-1.");
    findings.require(
        (remote.accessKey() == null) == (remote.secretKey() == null)
            && (remote.sessionToken() == null || remote.secretKey() != null),
        "access_key",
        "needs both access_key and secret_key.");
    requireHeaderValue(remote.accessKey(), "access_key", findings);
    requireHeaderValue(remote.sessionToken(), "session_token", findings);
  }

  private static void checkSftp(Remote remote, Findings findings) {
    String key = remote.privateKey();
    findings.require(
        key != null || remote.password() != null, "url", "needs a password or a private_key.");
    findings.require(
        key == null || key.contains("PRIVATE KEY") || key.startsWith("PuTTY"),
        "private_key",
        "needs the text of a private key. For a file, write ${file:PATH}.");
    findings.require(
        remote.hostKey().stream().allMatch(each -> each.matches("SHA256:[A-Za-z0-9+/]{43}=?")),
        "host_key",
        "needs fingerprints as `ssh-keygen -l` prints them: SHA256: and 43 characters.");
    findings.require(
        remote.hostKey().isEmpty() || remote.knownHosts() == null,
        "known_hosts",
        "needs either host_key or known_hosts, not both.");
  }

  private static void checkHttp(Remote remote, RemoteUrl url, Findings findings) {
    findings.require(
        !url.isInTheClear() || !remote.hasHttpLogin(),
        "url",
        "would send its login unencrypted. Use https://.");
    boolean hasOwnHeader =
        remote.headers().keySet().stream().anyMatch("authorization"::equalsIgnoreCase);
    findings.require(
        Stream.of(remote.user(), remote.token(), remote.oauth()).filter(Objects::nonNull).count()
            <= (hasOwnHeader ? 0 : 1),
        "url",
        "needs only one of user, token, oauth and an Authorization header.");
    findings.require(
        remote.password() == null || remote.user() != null, "password", "needs a user too.");
    requireHeaderValue(remote.token(), "token", findings);
    for (Map.Entry<String, String> header : remote.headers().entrySet()) {
      findings
          .within("headers")
          .require(
              header.getKey().matches("[\\w-]+")
                  && !RESERVED_HEADERS.contains(header.getKey().toLowerCase(Locale.ROOT)),
              header.getKey(),
              "cannot send a header named " + header.getKey() + ".");
      requireHeaderValue(header.getValue(), header.getKey(), findings.within("headers"));
    }
    Remote.OAuth oauth = remote.oauth();
    findings
        .within("oauth")
        .require(
            oauth == null
                || httpUrl(oauth.tokenUrl()).filter(each -> !each.isInTheClear()).isPresent(),
            "token_url",
            "needs a token_url that starts with https://.");
  }

  private static Optional<RemoteUrl> httpUrl(String text) {
    return RemoteUrl.tryParse(text).filter(url -> url.isHttp() && url.user().isEmpty());
  }

  private static void requireHeaderValue(
      @Nullable String value, String setting, Findings findings) {
    findings.require(
        value == null || value.matches(HEADER_VALUE),
        setting,
        "needs one line of ASCII text as " + setting + ". It is empty or has something else.");
  }

  private static void requireNoLoginIn(RemoteUrl url, String setting, Findings findings) {
    findings.require(
        url.user().isEmpty() || (url.isSftp() && !url.user().contains(":")),
        setting,
        "has a login in its URL. State it under remotes, as user and password.");
  }

  /** Checks the URL that a source's setting has. */
  static void checkUse(String text, String setting, Findings findings, Definition definition) {
    RemoteUrl url = RemoteUrl.tryParse(text).orElse(null);
    if (url == null) {
      findings.report(
          setting, "needs a URL such as s3://bucket/path, sftp://host/path or https://host/path.");
      return;
    }
    requireNoLoginIn(url, setting, findings);
    boolean mayHaveRemote =
        !findings.excused().isEmpty()
            || definition.remotes().values().stream()
                .map(Remote::url)
                .anyMatch(each -> Variables.isUsedIn(each) || RemoteUrl.tryParse(each).isEmpty());
    Remote remote = definition.remoteOf(url).orElse(null);
    if (remote == null && !url.isHttp() && !mayHaveRemote) {
      List<String> settings =
          url.isS3()
              ? List.of(
                  "region: ...",
                  "access_key: \"${AWS_ACCESS_KEY_ID}\"",
                  "secret_key: \"${AWS_SECRET_ACCESS_KEY}\"")
              : List.of("user: ...", "private_key: \"${file:PATH}\"");
      findings.report(
          setting,
          "reads from %s, but no entry of remotes covers that. Add one, such as: remotes: {files: {url: \"%1$s\", %s}}"
              .formatted(url.origin(), String.join(", ", settings)));
    }
    findings.require(
        remote == null || !url.isSftp() || remote.user() != null || !url.user().isEmpty(),
        setting,
        "needs a user, in its URL or its remote.");
  }
}
