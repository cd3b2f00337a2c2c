package dev.starloom.project.spec;

import dev.starloom.project.scalar.ByteSize;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.scalar.TimeSpan;
import dev.starloom.project.yaml.Doc;
import dev.starloom.project.yaml.EntryName;
import dev.starloom.project.yaml.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How to reach and log in to an S3 bucket, an SFTP server or a web server. */
public record Remote(
    @EntryName String name,
    @Doc(
            "Such as `s3://bucket`, `sftp://host` or `https://host/v2`. These settings hold for"
                + " every URL at or under it.")
        String url,
    @Doc(
            "S3: the URL of a store other than Amazon's. With `{bucket}` in it, the bucket goes"
                + " there and not into the path.")
        @Nullable String endpoint,
    @Doc("S3: the bucket's region. With an `endpoint`, default `us-east-1`.")
        @Nullable String region,
    @Doc("S3: the access key's id. Default: the bucket is read without a login.")
        @Nullable String accessKey,
    @Doc("S3: the access key's secret.") @Nullable String secretKey,
    @Doc("S3: the token of a temporary access key.") @Nullable String sessionToken,
    @Doc("SFTP, or HTTP's Basic authentication: the login name.") @Nullable String user,
    @Doc("Its password; write `${NAME}` or `${file:PATH}`, as for every secret here.")
        @Nullable String password,
    @Doc("SFTP: the text of the user's private key, as `${file:PATH}`.")
        @Nullable String privateKey,
    @Doc("SFTP: the private key's passphrase.") @Nullable String passphrase,
    @Doc("SFTP: the fingerprints that the server's key may have, as `SHA256:...`.")
        List<String> hostKey,
    @Doc("SFTP, without `host_key`: the file of known hosts; default `~/.ssh/known_hosts`.")
        @Nullable String knownHosts,
    @Doc("HTTP: a bearer token.") @Nullable String token,
    @Doc("HTTP: gets bearer tokens by OAuth 2's client credentials grant.") @Nullable OAuth oauth,
    @Doc("HTTP: headers for each request, such as an API key.") Map<String, String> headers,
    @Doc("HTTP: query parameters for each request, such as an API key.")
        Map<String, String> parameters,
    @Doc("HTTPS and S3: a PEM file of the certificates to trust, in place of Java's list.")
        @Nullable String certificate,
    @Doc(
            "Whether a loaded file with its old size, time and ETag is fetched to compare it: `true`"
                + " in each run, `false` never. Default: where those can hide a change, a feed's files in turn.")
        @Nullable Boolean recheck,
    @Doc("How long the server may be silent; default `60s`.") @Nullable TimeSpan timeout,
    @Doc("How often a request is repeated after a passing fault; default 4.")
        @Nullable Integer retries,
    @Doc("The most to fetch of one file, or of an API's pages in one read; default `50GB`.")
        @Nullable ByteSize maxSize) {

  /** The client credentials grant of OAuth 2. */
  public record OAuth(
      @Doc("The URL that gives out tokens.") String tokenUrl,
      @Doc("The client's id.") String clientId,
      @Doc("The client's secret.") String clientSecret,
      @Doc("The scopes to ask for, with blanks between them.") @Nullable String scope,
      @Doc("Further fields of the request, such as `audience`.") Map<String, String> parameters) {

    /** Says nothing of the secret. */
    @Override
    public String toString() {
      return clientId;
    }
  }

  /** For a URL that the project has no settings for. */
  public static Remote withoutLogin(RemoteUrl url) {
    return new Remote(
        url.origin(),
        url.origin(),
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        List.of(),
        null,
        null,
        null,
        Map.of(),
        Map.of(),
        null,
        null,
        null,
        null,
        null);
  }

  /** Whether it adds anything to an HTTP request that might tell who is asking. */
  public boolean hasHttpLogin() {
    return user != null
        || token != null
        || oauth != null
        || !headers.isEmpty()
        || !parameters.isEmpty();
  }

  public List<String> secrets() {
    return Stream.concat(
            Stream.of(
                secretKey,
                sessionToken,
                password,
                privateKey,
                passphrase,
                token,
                oauth == null ? null : oauth.clientSecret()),
            Stream.of(headers, parameters)
                .flatMap(fields -> fields.entrySet().stream())
                .filter(field -> Secrets.isSecretField(field.getKey()))
                .map(field -> field.getValue().replaceFirst("^(Bearer|Basic|Token) +", "")))
        .filter(Objects::nonNull)
        .toList();
  }

  public Duration patience() {
    return timeout == null ? Duration.ofSeconds(60) : timeout.duration();
  }

  public int mostRetries() {
    return Objects.requireNonNullElse(retries, 4);
  }

  public ByteSize largestFile() {
    return maxSize == null ? new ByteSize(50L << 30) : maxSize;
  }

  /** Says nothing of the login. */
  @Override
  public String toString() {
    return name;
  }
}
