package dev.starloom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;

/** A new bucket on the test JVM's private SeaweedFS, which starts on first use. */
public record S3Server(String endpoint, String accessKey, String secretKey, String bucket) {
  /** Marks the tests that need it, which {@code mvn test} leaves out unless asked. */
  public static final String TAG = "s3";

  private static final AtomicInteger BUCKETS = new AtomicInteger();

  /** Apart, so that a skipped test starts nothing. */
  private static final class Started {
    static final String[] LOGIN = ServerScript.serve("scripts/s3").split(" ", -1);
    static final HttpClient HTTP =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  public static S3Server newBucket() {
    QuickTier.skipTestThatNeeds("SeaweedFS");
    S3Server server =
        new S3Server(
            Started.LOGIN[0],
            Started.LOGIN[1],
            Started.LOGIN[2],
            "test-" + BUCKETS.incrementAndGet());
    server.send(SdkHttpMethod.PUT, "", new byte[0]);
    return server;
  }

  public String url() {
    return "s3://" + bucket;
  }

  /** The settings of a remote for it, without braces. */
  public String remote() {
    return "url: '%s', endpoint: '%s', access_key: %s, secret_key: '%s'"
        .formatted(url(), endpoint, accessKey, secretKey);
  }

  public void put(String key, byte[] content) {
    send(SdkHttpMethod.PUT, key, content);
  }

  public void delete(String key) {
    send(SdkHttpMethod.DELETE, key, new byte[0]);
  }

  private void send(SdkHttpMethod method, String key, byte[] content) {
    String path = URLEncoder.encode(key, UTF_8).replace("+", "%20").replace("%2F", "/");
    URI uri = URI.create(endpoint + "/" + bucket + (key.isEmpty() ? "" : "/" + path));
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri)
            .method(method.name(), HttpRequest.BodyPublishers.ofByteArray(content));
    AwsV4HttpSigner.create()
        .sign(
            signing ->
                signing
                    .identity(AwsCredentialsIdentity.create(accessKey, secretKey))
                    .request(SdkHttpRequest.builder().method(method).uri(uri).build())
                    .payload(ContentStreamProvider.fromByteArrayUnsafe(content))
                    .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                    .putProperty(AwsV4HttpSigner.REGION_NAME, "us-east-1")
                    .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false))
        .request()
        .forEachHeader(
            (name, values) -> {
              if (!name.equals("Host")) {
                request.header(name, values.get(0));
              }
            });
    HttpResponse<String> reply =
        Started.HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    assertThat(reply.statusCode()).as(reply.body()).isBetween(200, 299);
  }
}
