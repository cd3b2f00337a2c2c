package dev.starloom.source.store;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.project.spec.Source;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import javax.crypto.Cipher;
import javax.crypto.CipherInputStream;
import javax.crypto.CipherOutputStream;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** A scratch file of bytes from another machine. */
public final class FetchedFile implements FileStore.Handle {
  private static final int BLOCK = 16;

  private final ScratchDatabase scratch;
  private final Storage storage;
  private final Path path;
  private byte @Nullable [] key;
  private @Nullable Path decrypted;

  /** How the bytes lie on disk. */
  public enum Storage {
    PLAIN,
    /** Under a key that is only in memory, since they have values that are yet to be masked. */
    ENCRYPTED;

    /** For bytes that any of these sources may read. */
    public static Storage of(Collection<Source> readers) {
      return readers.stream().allMatch(source -> source.mask().isEmpty()) ? PLAIN : ENCRYPTED;
    }
  }

  public FetchedFile(ScratchDatabase scratch, Storage storage) {
    this.scratch = scratch;
    this.storage = storage;
    this.path = scratch.newScratchFile(".fetched");
  }

  /** A new one that is stored in the same way. */
  public FetchedFile another() {
    return new FetchedFile(scratch, storage);
  }

  /** Writes it anew. */
  public OutputStream write() throws IOException {
    OutputStream out = Files.newOutputStream(path);
    if (storage == Storage.PLAIN) {
      return out;
    }
    // Counter mode must never use a key twice.
    byte[] fresh = new byte[BLOCK];
    new SecureRandom().nextBytes(fresh);
    key = fresh;
    return new CipherOutputStream(out, cipherAt(fresh, 0));
  }

  /** Takes another's bytes, which that one then no longer has. */
  public void takeFrom(FetchedFile other) throws IOException {
    Files.move(other.path, path, StandardCopyOption.REPLACE_EXISTING);
    key = other.key;
  }

  public long size() throws IOException {
    return Files.size(path);
  }

  /** As a file of this name, which says whether it is unpacked as it is read. */
  public SourceFile named(String name) throws IOException {
    return new SourceFile(
        name, size(), Files.getLastModifiedTime(path).to(TimeUnit.NANOSECONDS), this);
  }

  @Override
  public InputStream open(long offset) throws IOException {
    byte[] used = key;
    if (used == null) {
      return LocalFileStore.open(path, offset);
    }
    Cipher cipher = cipherAt(used, offset);
    return new BufferedInputStream(
        new CipherInputStream(
            new BufferedInputStream(LocalFileStore.open(path, offset), 1 << 16), cipher));
  }

  /** In counter mode, one cipher both encrypts and decrypts. */
  private static Cipher cipherAt(byte[] key, long offset) throws IOException {
    try {
      Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
      cipher.init(
          Cipher.ENCRYPT_MODE,
          new SecretKeySpec(key, "AES"),
          new IvParameterSpec(ByteBuffer.allocate(BLOCK).putLong(8, offset / BLOCK).array()));
      cipher.update(new byte[(int) (offset % BLOCK)]);
      return cipher;
    } catch (GeneralSecurityException e) {
      throw new IOException("this Java has no AES", e);
    }
  }

  @Override
  public String version() {
    return "";
  }

  @Override
  public boolean isAsListed() {
    return true;
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  /** An encrypted one is decrypted to a copy, which no masked source may ask for. */
  @Override
  public synchronized Path localPath() {
    if (key == null) {
      return path;
    }
    if (decrypted == null) {
      Path copy = scratch.newScratchFile(".fetched");
      try (InputStream in = open(0)) {
        Files.copy(in, copy);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      decrypted = copy;
    }
    return decrypted;
  }
}
