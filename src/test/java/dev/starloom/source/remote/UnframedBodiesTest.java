package dev.starloom.source.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.source.TestSource;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server here ends each body by hanging up, which the JDK's does not do. */
class UnframedBodiesTest {
  private static final String OK = "200 OK\r\n\r\n";
  private static final String REFUSED = "405 No\r\n\r\n";
  private static final String CUT = "id,at\n1,a\n";
  private static final String WHOLE = CUT + "2,a\n";

  @TempDir Path folder;
  private final AtomicInteger gets = new AtomicInteger();

  /** Both answers start at the status. The second is made from the request. */
  private List<String> read(String toHead, UnaryOperator<String> toGet) throws IOException {
    gets.set(0);
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      new Thread(() -> serve(server, toHead, toGet)).start();
      String url = "http://127.0.0.1:" + server.getLocalPort();
      return new TestSource(folder)
          .project("remotes: {r: {url: '" + url + "', retries: 1}}")
          .source("file: '" + url + "/a.csv', columns: {id: int}")
          .read()
          .rows();
    }
  }

  private void serve(ServerSocket server, String toHead, UnaryOperator<String> toGet) {
    while (!server.isClosed()) {
      try (Socket socket = server.accept()) {
        String request =
            new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1))
                .lines()
                .takeWhile(line -> !line.isEmpty())
                .collect(Collectors.joining("\n"));
        boolean isGet = request.startsWith("GET");
        gets.addAndGet(isGet ? 1 : 0);
        String answer = isGet ? toGet.apply(request) : toHead;
        socket
            .getOutputStream()
            .write(
                ("HTTP/1.0 " + answer.replaceFirst("\r\n", "\r\nConnection: close\r\n"))
                    .getBytes(ISO_8859_1));
      } catch (IOException closed) {
        return;
      }
    }
  }

  @Test
  void aWholeBodyIsFetchedTwiceAndMayDifferWithinItsLines() throws IOException {
    assertThat(
            read(
                REFUSED,
                request -> OK + WHOLE.replace(",a\n", "," + "b".repeat(gets.get()) + "\n")))
        .containsExactly("1", "2");
    assertThat(gets).hasValue(2);
  }

  @Test
  void aBreakInEitherFetchLosesNothing() throws IOException {
    for (String cut : List.of(CUT, CUT + "2,")) {
      for (int broken : new int[] {1, 2}) {
        assertThat(read(REFUSED, request -> OK + (gets.get() == broken ? cut : WHOLE)))
            .containsExactly("1", "2");
        assertThat(gets).hasValue(3);
      }
    }
  }

  @Test
  void aLengthFromHeadOrARangeSavesTheSecondFetchAndShowsABreakThatRepeats() throws IOException {
    String length = "200 OK\r\nContent-Length: " + WHOLE.length() + "\r\n\r\n";
    assertThat(read(length, request -> OK + WHOLE)).hasSize(2);
    assertThat(gets).hasValue(1);
    assertThat(read(REFUSED, request -> request.contains("Range") ? "416 No\r\n\r\n" : OK + WHOLE))
        .hasSize(2);

    assertThatThrownBy(() -> read(length, request -> OK + CUT)).hasMessageContaining("break off");
    assertThatThrownBy(
            () ->
                read(
                    REFUSED,
                    request -> request.contains("Range") ? "206 Part\r\n\r\n2,a\n" : OK + CUT))
        .hasMessageContaining("break off");
  }

  @Test
  void aServerThatCanPackIsAskedTo() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(WHOLE.getBytes(ISO_8859_1));
    }
    String packed = "200 OK\r\nContent-Encoding: gzip\r\n\r\n" + bytes.toString(ISO_8859_1);
    String plain = "200 OK\r\nVary: Accept-Encoding\r\n\r\n" + CUT;

    assertThat(read(REFUSED, request -> request.contains("gzip") ? packed : plain)).hasSize(2);
    assertThatThrownBy(() -> read(REFUSED, request -> packed.substring(0, packed.length() - 4)))
        .hasMessageContaining("REMOTE_FAILED");
  }
}
