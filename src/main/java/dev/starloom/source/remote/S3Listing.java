package dev.starloom.source.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * One page of the answer to {@code ListObjectsV2}.
 *
 * @param next the token of the next page, unless this is the last
 */
record S3Listing(List<S3Object> objects, Optional<String> next) {
  record S3Object(String key, long size, Instant modified, String etag) {}

  static S3Listing parse(byte[] xml) throws IOException {
    Map<String, String> page = new HashMap<>();
    List<Map<String, String>> contents = new ArrayList<>();
    List<S3Object> objects = new ArrayList<>();
    try {
      read(xml, page, contents);
      boolean isEncoded = "url".equals(page.get("EncodingType"));
      for (Map<String, String> fields : contents) {
        String key = fields.getOrDefault("Key", "");
        objects.add(
            new S3Object(
                isEncoded ? URLDecoder.decode(key, UTF_8) : key,
                Long.parseLong(fields.getOrDefault("Size", "")),
                Instant.parse(fields.getOrDefault("LastModified", "")),
                fields.getOrDefault("ETag", "")));
      }
    } catch (XMLStreamException | IllegalArgumentException | DateTimeException e) {
      throw notAListing(e);
    }
    String isTruncated = page.get("IsTruncated");
    if (isTruncated == null) {
      throw notAListing(new XMLStreamException("no IsTruncated"));
    }
    if (!isTruncated.equals("true")) {
      return new S3Listing(objects, Optional.empty());
    }
    String token = page.getOrDefault("NextContinuationToken", "");
    if (token.isEmpty()) {
      throw new IOException("the store cut its list short, and gave no token for the rest");
    }
    return new S3Listing(objects, Optional.of(token));
  }

  private static IOException notAListing(Exception cause) {
    return new IOException("the answer is no list of an S3 bucket. Check the endpoint", cause);
  }

  /** Collects the texts of the root's elements, and of those in each {@code Contents}. */
  private static void read(byte[] xml, Map<String, String> page, List<Map<String, String>> contents)
      throws XMLStreamException {
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    XMLStreamReader reader = factory.createXMLStreamReader(new ByteArrayInputStream(xml));
    Map<String, String> fields = new HashMap<>();
    StringBuilder text = new StringBuilder();
    int depth = 0;
    while (reader.hasNext()) {
      int event = reader.next();
      if (event == XMLStreamConstants.START_ELEMENT) {
        text.setLength(0);
        if (++depth == 2) {
          fields = new HashMap<>();
        }
      } else if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
        text.append(reader.getText());
      } else if (event == XMLStreamConstants.END_ELEMENT) {
        if (depth == 2 && reader.getLocalName().equals("Contents")) {
          contents.add(fields);
        } else {
          (depth == 2 ? page : fields).put(reader.getLocalName(), text.toString());
        }
        depth--;
      }
    }
  }
}
