package dev.starloom.xmla;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Replays a log of requests, such as {@code serve --log-requests} writes, and checks each reply.
 * Arguments: a loaded project's folder, and the log. It gives the project's admin a new password.
 */
public final class Replay {
  private Replay() {}

  public static void main(String[] arguments) throws IOException {
    try (XmlaClient client = new XmlaClient(Path.of(arguments[0]))) {
      System.out.println(replay(client, Path.of(arguments[1])).size() + " valid replies");
    }
  }

  static List<Reply> replay(XmlaClient client, Path log) throws IOException {
    List<Reply> replies = new ArrayList<>();
    String session = "";
    for (String line : Files.readAllLines(log)) {
      String request = new ObjectMapper().readTree(line).get("request").asText();
      Reply reply =
          Reply.parse(
                  client.post(
                      request.replaceAll("SessionId=(['\"]).*?\\1", "SessionId='" + session + "'")))
              .valid();
      session = request.contains("BeginSession") ? reply.session() : session;
      replies.add(reply);
    }
    return replies;
  }
}
