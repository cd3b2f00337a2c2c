package dev.starloom.demo;

import dev.starloom.run.RunOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;

/** Made-up source data. It is seeded, so a day's files hold the same rows every time. */
interface ExampleData {
  /** When the first and the second load take place, in the project's zone. */
  List<LocalDateTime> loadTimes();

  default RunOptions secondLoad() {
    return RunOptions.asOf(loadTimes().get(1));
  }

  /** Writes the sources as the first load finds them. */
  void writeFirstDay(Path project) throws IOException;

  /** Changes the first day's sources into what the second load finds. */
  void writeSecondDay(Path project) throws IOException;
}
