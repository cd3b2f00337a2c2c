package dev.starloom.run.log;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.starloom.engine.JsonStyle;
import dev.starloom.error.Problem;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A run's problems, as the log keeps them. A run without any never loads the JSON library. */
public final class LoggedProblems {
  private static final ObjectMapper JSON = JsonStyle.builder().build();

  private LoggedProblems() {}

  static String write(List<Problem> problems) {
    try {
      return JSON.writeValueAsString(problems);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The same problems, with other words in their messages and details. */
  public static String reworded(String json, UnaryOperator<String> wording) {
    try {
      JsonNode problems = JSON.readTree(json);
      JsonNode before = problems.deepCopy();
      for (JsonNode problem : problems) {
        reword(problem, "message", wording);
        problem
            .path("detail")
            .propertyStream()
            .map(Map.Entry::getKey)
            .toList()
            .forEach(name -> reword(problem.path("detail"), name, wording));
      }
      return problems.equals(before) ? json : JSON.writeValueAsString(problems);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void reword(JsonNode owner, String name, UnaryOperator<String> wording) {
    if (owner instanceof ObjectNode object && object.path(name).isTextual()) {
      object.put(name, wording.apply(object.path(name).asText()));
    }
  }

  static List<LoggedProblem> read(String json) {
    try {
      return List.of(JSON.readValue(json, LoggedProblem[].class));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
