package dev.starloom.source.remote;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.spec.Remote;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;

/**
 * Signs requests with Amazon's own library. Only its signer is used, which looks nothing up: no
 * profile, variable or instance metadata.
 */
record S3Signer(Remote remote, URI bucket, String region) implements Authenticator {
  @Override
  public HttpRequest.Builder requestFor(String method, URI uri) {
    HttpRequest.Builder request = HttpRequest.newBuilder(uri);
    if (remote.accessKey() == null || !Urls.haveSameOrigin(uri, bucket)) {
      return request;
    }
    AwsV4HttpSigner.create()
        .sign(
            signing ->
                signing
                    .identity(identity())
                    .request(
                        SdkHttpRequest.builder()
                            .method(SdkHttpMethod.fromValue(method))
                            .uri(uri)
                            .build())
                    .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                    .putProperty(AwsV4HttpSigner.REGION_NAME, region)
                    .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                    .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false))
        .request()
        .forEachHeader(
            (name, values) -> {
              if (!name.equalsIgnoreCase("Host")) {
                values.forEach(value -> request.header(name, value));
              }
            });
    return request;
  }

  private AwsCredentialsIdentity identity() {
    String id = requireNonNull(remote.accessKey());
    String secret = requireNonNull(remote.secretKey());
    return remote.sessionToken() == null
        ? AwsCredentialsIdentity.create(id, secret)
        : AwsSessionCredentialsIdentity.create(id, secret, remote.sessionToken());
  }

  @Override
  public List<String> secrets() {
    return remote.secrets();
  }
}
