package dev.starloom.web;

import dev.starloom.project.Role;
import io.javalin.http.HandlerType;
import java.io.IOException;

/** Something that the server answers, and who may ask for it. */
public record Route(HandlerType method, String path, Need need, Answerer answerer) {
  /** What a caller must be. */
  public enum Need {
    /** Anyone. */
    NOTHING,
    /** Any role. The answer holds only what that role may see. */
    LOGIN,
    /** A role that is not limited to some members. */
    TABLES,
    OPERATOR;

    boolean isMetBy(Role role) {
      return switch (this) {
        case NOTHING, LOGIN -> true;
        case TABLES -> !role.isLimited();
        case OPERATOR -> role.equals(Role.OPERATOR);
      };
    }
  }

  /** Gives a file, a value for JSON, or {@link Call#ANSWERED}. */
  @FunctionalInterface
  interface Answerer {
    Object answer(Call call) throws IOException;
  }

  static Route get(String path, Need need, Answerer answerer) {
    return new Route(HandlerType.GET, path, need, answerer);
  }

  static Route post(String path, Need need, Answerer answerer) {
    return new Route(HandlerType.POST, path, need, answerer);
  }
}
