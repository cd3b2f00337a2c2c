package dev.starloom.cli;

import dev.starloom.schedule.Service;
import java.nio.file.Path;

/**
 * Says that a command runs inside the server, for another process.
 *
 * @param directory the caller's working directory, from which its paths are found
 */
public record Hosting(Service service, Path directory) {}
