package dev.starloom.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.starloom.engine.Sql;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.temporal.Temporal;

/** Results as JSON: snake_case names, ISO times and exact numbers. */
final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(
              SerializationFeature.INDENT_OUTPUT, SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
          .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .addModule(new SimpleModule().addSerializer(Temporal.class, new TimeText()))
          .build();

  private Json() {}

  static void write(PrintWriter out, Object result) {
    try {
      MAPPER.writeValue(out, result);
      out.println();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static JsonGenerator generator(PrintWriter out) throws IOException {
    return MAPPER.createGenerator(out);
  }

  private static final class TimeText
      extends com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase {
    private static final long serialVersionUID = 1L;

    TimeText() {
      super(Temporal.class);
    }

    @Override
    public String valueToString(Object value) {
      return Sql.text(value).replace(' ', 'T');
    }
  }
}
