package dev.starloom.source.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.project.Project;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import dev.starloom.projectfile.ProjectText;
import dev.starloom.source.TestSource;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here connects to anything. */
class RemoteSettingsTest {
  @TempDir Path folder;

  private Project load(String remotes, String file) {
    return new TestSource(folder)
        .project("remotes: {" + remotes + "}")
        .source("file: '" + file + "', columns: {id: int}")
        .load();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          url: 's3://a', region: r-1                      | s3://b/x.csv            | no entry of remotes covers
          url: 's3://a'                                   | x.csv                   | needs the bucket's region
          url: 's3://a', region: r-1, access_key: k       | x.csv                   | both access_key and secret_key
          url: 's3://a', region: r-1, token: t            | x.csv                   | which is not for s3://
          url: 'sftp://h.test', password: p               | sftp://h.test/x.csv     | needs a user
          url: 'sftp://h.test', private_key: id_rsa       | x.csv                   | write ${file:PATH}
          url: 'sftp://h.test', password: p, host_key: ab | x.csv                   | needs fingerprints
          url: 'http://h.test', token: t                  | x.csv                   | unencrypted
          url: 'https://h.test', token: t, user: u        | x.csv                   | only one of
          url: 'https://h.test', headers: {Host: x}       | x.csv                   | cannot send a header named Host
          url: 'https://h.test', token: é                 | x.csv                   | one line of ASCII
          url: 'https://h.test'                           | https://u:p@h.test/x    | has a login in its URL
          url: 'https://h.test'                           | ftp://h.test/x.csv      | needs a URL such as
          """)
  void aWrongSettingIsNamed(String remote, String file, String message) {
    assertThatThrownBy(() -> load("r: {" + remote + "}", file)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "https://h.test/v2/orders, v2",
    "https://H.test:443/v2?a=b, v2",
    "https://h.test/v22, all",
    "https://h.test:8443/v2, ",
    "https://h.test.other.test/v2, ",
    "http://h.test/v2, "
  })
  void aUrlGetsTheNearestRemoteOfItsOwnServer(String url, String name) {
    Project project = load("v2: {url: 'https://h.test/v2'}, all: {url: 'https://h.test'}", "x.csv");
    assertThat(project.definition().remoteOf(RemoteUrl.of(url)).map(Remote::name).orElse(null))
        .isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          url: 's3://a-b', region: eu-west-1                  | https://a-b.s3.eu-west-1.amazonaws.com
          url: 's3://a.b', region: eu-west-1                  | https://s3.eu-west-1.amazonaws.com/a.b
          url: 's3://a/in', endpoint: 'https://h.test:9000/'  | https://h.test:9000/a
          url: 's3://a', endpoint: 'https://{bucket}.h.test'  | https://a.h.test
          """)
  void aBucketHasItsAddress(String remote, String address) {
    assertThat(
            S3Bucket.addressOf(
                load("r: {" + remote + "}", "x.csv").definition().remotes().get("r")))
        .isEqualTo(address);
  }

  @Test
  void aReleaseHoldsNoSecretOfARemote() {
    String yaml =
        """
        remotes:
          a: {url: "s3://a", access_key: id, secret_key: written}
          b: {url: "https://h.test", headers: {X-Api-Key: written, Accept: text/csv}}
          c: {url: "https://i.test", token: "${TOKEN}", parameters: {sort_key: id}}
          d: {url: "https://j.test", oauth: {token_url: "https://j.test/t", client_secret: written}}
        sources:
          t: {file: "https://h.test/a.csv?sv=1&sig=written", columns: {token: text}}
          u: {file: "https://h.test/a.csv?sv=1&sig=${SIG}"}
        """;
    assertThatThrownBy(() -> new ProjectText(Map.of(Project.FILE, yaml)).requireNoSecrets())
        .message()
        .containsSubsequence("yml:2:", "yml:3:", "yml:5:", "yml:7:")
        .hasLineCount(8);
  }
}
