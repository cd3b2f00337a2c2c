package dev.starloom.source.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** A file's stored bytes for a library that seeks, without a copy of them on disk. */
final class StoredBytesChannel implements SeekableByteChannel {
  private static final int BUFFER = 1 << 13;

  private final SourceFile file;
  private final byte[] buffer = new byte[BUFFER];
  private long bufferStart;
  private int buffered;
  private long position;

  StoredBytesChannel(SourceFile file) {
    this.file = file;
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    if (position >= file.size()) {
      return -1;
    }
    if (position < bufferStart || position >= bufferStart + buffered) {
      try (InputStream in = file.handle().open(position)) {
        buffered = in.readNBytes(buffer, 0, BUFFER);
        bufferStart = position;
      }
    }
    int start = (int) (position - bufferStart);
    int count = Math.min(into.remaining(), buffered - start);
    into.put(buffer, start, count);
    position += count;
    return buffered == 0 ? -1 : count;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long to) {
    position = to;
    return this;
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public int write(ByteBuffer from) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void close() {}
}
