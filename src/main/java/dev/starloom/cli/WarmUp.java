package dev.starloom.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * Typical work in a temporary folder. The launcher runs it once, and archives the classes that it
 * loads so that later commands start sooner.
 */
public final class WarmUp {
  private WarmUp() {}

  public static void main(String[] unused) throws IOException {
    Path folder = Files.createTempDirectory("starloom-warm-up");
    try {
      String bank = folder.resolve("bank").toString();
      run("--help");
      run("demo", "bank", "-p", bank);
      run("demo", "betting", "-p", folder.resolve("betting").toString(), "--format", "json");
      run("run", "-p", bank, "--as-of", "2025-03-05");
      run("sql", "-p", bank, "--format", "csv", "select * from fact_account limit 1");
      loadUnusedClasses();
    } finally {
      try (Stream<Path> entries = Files.walk(folder)) {
        for (Path entry : entries.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(entry);
        }
      }
    }
  }

  private static void run(String... arguments) {
    Main.execute(Console.ofSystem(), arguments);
  }

  /** The other commands' classes, and the PostgreSQL driver's, which no demo reaches. */
  private static void loadUnusedClasses() throws IOException {
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (entry.endsWith("starloom.jar") || entry.endsWith("postgresql.jar")) {
        try (JarFile jar = new JarFile(entry)) {
          jar.stream()
              .map(file -> file.getName())
              .filter(name -> name.endsWith(".class"))
              .forEach(WarmUp::load);
        }
      }
    }
  }

  private static void load(String file) {
    String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
    try {
      Class.forName(name, false, WarmUp.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError needsAnOptionalLibrary) {
      // No command can use such a class either.
    }
  }
}
