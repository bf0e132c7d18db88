package tap.formats;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.format.text.LineReader;
import tap.formats.internal.json.JsonLayout;
import tap.formats.internal.json.JsonWriter;
import tap.formats.internal.nested.NodeReader;
import tap.formats.internal.nested.ValuePrinter;
import tap.internal.format.text.TextOutput;
import tap.type.RecordType;

/**
 * JSON ({@code .json}). It reads one top-level array, an element at a time, or a series of values
 * such as JSON lines. It writes one array, with a record on each line.
 */
public final class JsonFormat extends ValueFormat {
  private static final long serialVersionUID = 1;

  /** UTF-8, with the default limits. */
  public JsonFormat() {}

  @Override
  public List<String> extensions() {
    return List.of("json");
  }

  @Override
  boolean isLines(InputFile file, boolean lists) throws IOException {
    return JsonLayout.of(file, text(), false, false) == JsonLayout.LINES;
  }

  @Override
  boolean isWrapped(InputFile file, boolean lists) throws IOException {
    return JsonLayout.of(file, text(), false, false) == JsonLayout.ARRAY;
  }

  @Override
  NodeReader values(InputFile file, long start, long end, boolean lists, ReadContext context)
      throws IOException {
    return JsonLayout.of(file, text(), false, false)
        .open(file, start, end, text(), nesting(), context);
  }

  @Override
  boolean holdsLists(InputFile file) {
    return false;
  }

  @Override
  ValuePrinter syntax() {
    return new JsonWriter(nesting());
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context) {
    ArrayOutput array = new ArrayOutput(output(out));
    ValuePrinter syntax = syntax();
    return new RecordWriter<>() {
      @Override
      public void write(T record) throws IOException {
        array.add(spell(syntax, type, record));
      }

      @Override
      public void close() throws IOException {
        array.close();
      }
    };
  }

  @Override
  public <T> void join(List<InputFile> parts, OutputStream out, RecordType<T> type)
      throws IOException {
    try (ArrayOutput array = new ArrayOutput(new TextOutput(out, text()))) {
      for (InputFile part : parts) {
        try (LineReader lines =
            new LineReader(part, 0, Long.MAX_VALUE, text(), ReadContext.STRICT)) {
          while (lines.next()) {
            String line = lines.record();
            if (!line.equals("[") && !line.equals("]")) {
              array.add(line.endsWith(",") ? line.substring(0, line.length() - 1) : line);
            }
          }
        }
      }
    }
  }

  /** Holds each element back until it is known whether a comma follows. */
  private static final class ArrayOutput implements Closeable {
    private final TextOutput output;
    private String pending = "[";
    private boolean empty = true;
    private boolean closed;

    ArrayOutput(TextOutput output) {
      this.output = output;
    }

    void add(String element) throws IOException {
      line(empty ? pending : pending + ",");
      pending = element;
      empty = false;
    }

    private void line(String text) throws IOException {
      output.startRecord();
      output.text(text);
      output.endLine();
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        try (output) {
          line(pending);
          line("]");
        }
      }
    }
  }
}
