package dev.starloom.source.format.workbook;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import javax.xml.stream.XMLStreamException;

/** An xlsx file's table of strings, kept in mapped files because it may be larger than the heap. */
final class SharedStrings {
  private IntBuffer ends = IntBuffer.allocate(1);
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private long given;

  /** {@code isMasked} keeps the text on the heap, since no file may have it. */
  void load(XmlPart part, Path scratch, boolean isMasked) throws IOException, XMLStreamException {
    Path index = scratch.resolveSibling(scratch.getFileName() + ".ends");
    ByteArrayOutputStream held = new ByteArrayOutputStream();
    try (DataOutputStream textOut = isMasked ? new DataOutputStream(held) : create(scratch);
        DataOutputStream endsOut = create(index)) {
      endsOut.writeInt(0);
      while (part.nextWithin("sst")) {
        if (part.is("si")) {
          textOut.write(part.richText().getBytes(StandardCharsets.UTF_8));
          if (textOut.size() == Integer.MAX_VALUE) {
            throw new IOException("it holds more than 2 GB of text");
          }
          endsOut.writeInt(textOut.size());
        }
      }
    }
    bytes = isMasked ? ByteBuffer.wrap(held.toByteArray()) : map(scratch);
    ends = map(index).asIntBuffer();
  }

  private static DataOutputStream create(Path file) throws IOException {
    return new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), 1 << 16));
  }

  private static ByteBuffer map(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
    }
  }

  /** Starts the count of text that cells hold again, for another read of the sheet. */
  void rewind() {
    given = 0;
  }

  String get(int index) {
    byte[] text =
        new byte[ends.get(Objects.checkIndex(index, ends.limit() - 1) + 1) - ends.get(index)];
    // A small file can repeat a long string in any number of cells.
    given += text.length;
    if (given > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("its cells hold more than 2 GB of text.");
    }
    bytes.get(ends.get(index), text);
    return new String(text, StandardCharsets.UTF_8);
  }
}
