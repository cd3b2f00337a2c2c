package dev.starloom.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ForwardingSessionTest {
  private static Stream<String> methodsOf(Class<?> type) {
    return Arrays.stream(type.getDeclaredMethods())
        .map(method -> method.getName() + Arrays.toString(method.getParameterTypes()));
  }

  @Test
  void itPassesOnWhateverAnEngineDoesInItsOwnWay() throws ClassNotFoundException {
    List<String> ofEngines =
        Stream.of(JdbcSession.class, Class.forName("dev.starloom.engine.spark.SparkSession"))
            .flatMap(ForwardingSessionTest::methodsOf)
            .filter(methodsOf(Session.class).toList()::contains)
            // It writes, so it must be watched as the statements that it stands for.
            .filter(method -> !method.startsWith("replaceValues"))
            .toList();

    assertThat(methodsOf(ForwardingSession.class)).containsAll(ofEngines);
  }
}
