package dev.starloom.source.store;

import dev.starloom.engine.ScratchDatabase;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipMethod;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate64.Deflate64CompressorInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** A file in a zip archive, which is unpacked as it is read. */
final class ZipMember implements FileStore.Handle {
  private static final int BUFFER = 1 << 16;

  private final ZipDirectory directory;
  private final String name;
  private final String version;
  private final ScratchDatabase scratch;
  private @Nullable Path copy;

  ZipMember(ZipDirectory directory, String name, String version, ScratchDatabase scratch) {
    this.directory = directory;
    this.name = name;
    this.version = version;
    this.scratch = scratch;
  }

  @Override
  public InputStream open(long offset) throws IOException {
    ZipArchiveEntry entry = directory.entries().get(name);
    if (entry == null) {
      throw new IOException("its archive has changed, though its size and time have not.");
    }
    if (entry.getGeneralPurposeBit().usesEncryption()) {
      throw new IOException("it has a password. Unpack it first.");
    }
    InputStream stored = archive().open(entry.getDataOffset());
    try {
      InputStream packed =
          BoundedInputStream.builder()
              .setInputStream(stored)
              .setMaxCount(entry.getCompressedSize())
              .get();
      InputStream in = verified(unpacked(new BufferedInputStream(packed, BUFFER), entry), entry);
      IOUtils.skipFully(in, offset);
      return in;
    } catch (IOException e) {
      stored.close();
      throw e;
    }
  }

  private static InputStream unpacked(InputStream packed, ZipArchiveEntry entry)
      throws IOException {
    ZipMethod method = ZipMethod.getMethodByCode(entry.getMethod());
    return switch (method == null ? ZipMethod.UNKNOWN : method) {
      case STORED -> packed;
      case DEFLATED ->
          new InflaterInputStream(packed, new Inflater(/* nowrap= */ true), BUFFER) {
            @Override
            public void close() throws IOException {
              inf.end();
              super.close();
            }
          };
      case ENHANCED_DEFLATED -> new Deflate64CompressorInputStream(packed);
      case BZIP2 -> new BZip2CompressorInputStream(packed);
      default -> throw new IOException("it is packed by " + method + ". Pack it by Deflate.");
    };
  }

  /** The listed size has been held against the limit, so no more than that may come. */
  private static InputStream verified(InputStream unpacked, ZipArchiveEntry entry) {
    CRC32 checksum = new CRC32();
    return new ProxyInputStream(new CheckedInputStream(unpacked, checksum)) {
      private long left = entry.getSize();

      @Override
      protected void afterRead(int count) throws IOException {
        left -= Math.max(0, count);
        if (left < 0 || (count < 0 && (left > 0 || checksum.getValue() != entry.getCrc()))) {
          throw new ZipException(
              "it is damaged: its size or checksum is not what its archive lists.");
        }
      }
    };
  }

  @Override
  public String version() {
    return version;
  }

  @Override
  public boolean isAsListed() throws IOException {
    return archive().isAsListed();
  }

  @Override
  public synchronized Path localPath() {
    if (copy == null) {
      Path target = scratch.newScratchFile(".member");
      try (InputStream in = open(0)) {
        Files.copy(in, target);
      } catch (IOException e) {
        SourceFile whole = directory.archive();
        throw new SourceFile(whole.name() + "/" + name, 0, 0, this).unreadable(e);
      }
      copy = target;
    }
    return copy;
  }

  @Override
  public void prefetch() {
    archive().prefetch();
  }

  @Override
  public boolean isRemote() {
    return archive().isRemote();
  }

  private FileStore.Handle archive() {
    return directory.archive().handle();
  }
}
