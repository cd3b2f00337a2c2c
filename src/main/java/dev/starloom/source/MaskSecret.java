package dev.starloom.source;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.LocalState;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Source;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.value.Masking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The secret that a project's hashes are keyed by: {@code mask_secret}, or else one made here. */
public final class MaskSecret {
  private static final int BYTES = 32;

  private MaskSecret() {}

  public static Masking maskingOf(Project project, Source source) {
    return Masking.of(source, project.definition(), () -> of(project));
  }

  /** Where the secret is kept if the project states none. All environments share it. */
  public static Path fileOf(Project project) {
    return LocalState.file(project.folder(), "mask-secret", null);
  }

  private static synchronized String of(Project project) {
    String stated = project.definition().maskSecret();
    if (stated != null) {
      return stated;
    }
    Path file = fileOf(project);
    if (!Files.exists(file)) {
      byte[] random = new byte[BYTES];
      new SecureRandom().nextBytes(random);
      LocalState.write(file, HexFormat.of().formatHex(random) + "\n");
    }
    try {
      String secret = Files.readString(file).strip();
      if (secret.isEmpty()) {
        throw new IOException("it is empty");
      }
      return secret;
    } catch (IOException e) {
      throw Failure.of(ErrorCode.UNREADABLE, "Cannot read " + file + ": " + e.getMessage())
          .causedBy(e);
    }
  }

  /** The entry of a source's state that says how a column's stored values were masked. */
  public static String entryOf(String column) {
    return "mask:" + column;
  }

  /** Notes in a source's state how this read masks each column. */
  static void record(ReadContext context) {
    context.state().keySet().removeIf(entry -> entry.startsWith(entryOf("")));
    for (String column : context.columnNames()) {
      context
          .masking()
          .of(column)
          .ifPresent(mask -> context.state().put(entryOf(column), mask.fingerprint()));
    }
  }
}
