package tap.format.text;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.internal.format.text.TextOutput;
import tap.type.RecordType;

/**
 * Lines of text ({@code .txt}, {@code .log}): each record is a {@code String}. Lines may end in LF,
 * CRLF or CR, and are written with LF. Blank lines are records too.
 */
public final class TextFormat implements Format {
  private static final long serialVersionUID = 1;

  private final TextOptions options;

  /** UTF-8 lines of up to 16 MiB. */
  public TextFormat() {
    this(TextOptions.DEFAULT);
  }

  private TextFormat(TextOptions options) {
    this.options = options;
  }

  /** The charset, in place of UTF-8. Files in other charsets are not split. */
  public TextFormat charset(Charset charset) {
    return new TextFormat(options.withCharset(charset));
  }

  /** The longest line, in place of 16 MiB. */
  public TextFormat maxRecordBytes(int bytes) {
    return new TextFormat(options.withMaxRecordBytes(bytes));
  }

  @Override
  public List<String> extensions() {
    return List.of("txt", "log");
  }

  @Override
  public void check(RecordType<?> type) {
    if (type.javaClass() != String.class) {
      throw new IllegalArgumentException(
          "a text file holds one String a line, not "
              + type.javaClass().getSimpleName()
              + ". Use a pipe of String, or a format with fields, such as .tsv or .jsonl");
    }
  }

  @Override
  public boolean isSplittable(InputFile file, RecordType<?> type) throws IOException {
    return options.forFile(file).isUtf8();
  }

  @Override
  public RecordType<?> typeOf(InputFile file) {
    return RecordType.of(String.class);
  }

  @Override
  @SuppressWarnings("unchecked") // check proves that T is String
  public <T> RecordReader<T> reader(
      InputFile file, long start, long end, RecordType<T> type, ReadContext context)
      throws IOException {
    check(type);
    return (RecordReader<T>) new LineReader(file, start, end, options, context);
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context) {
    check(type);
    return new LineWriter<>(new TextOutput(out, options));
  }

  @Override
  public <T> void join(List<InputFile> parts, OutputStream out, RecordType<T> type)
      throws IOException {
    if (!options.isUtf8()) {
      Format.super.join(parts, out, type);
      return;
    }
    try (out) {
      boolean started = false;
      for (InputFile part : parts) {
        try (InputStream in = part.open(started && startsWithMark(part) ? 3 : 0)) {
          started |= in.transferTo(out) > 0;
        }
      }
    }
  }

  private static boolean startsWithMark(InputFile part) throws IOException {
    try (InputStream in = part.open(0)) {
      return in.read() == 0xEF && in.read() == 0xBB && in.read() == 0xBF;
    }
  }

  private static final class LineWriter<T> implements RecordWriter<T> {
    private final TextOutput output;
    private boolean first = true;

    LineWriter(TextOutput output) {
      this.output = output;
    }

    @Override
    public void write(@Nullable T record) throws IOException {
      if (!(record instanceof String line)) {
        throw new FormatException("a line of text cannot be null. Write .jsonl or .avro instead");
      }
      if (line.indexOf('\n') >= 0 || line.indexOf('\r') >= 0) {
        throw new FormatException(
            FormatException.quote(line)
                + " holds a line break, so it would be read back as several records."
                + " Write each line by itself, or use .jsonl or .tsv");
      }
      output.startRecord();
      if (first && line.startsWith("\uFEFF")) {
        output.text("\uFEFF"); // a reader drops the first one as a byte order mark
      }
      output.text(line);
      output.endLine();
      first = false;
    }

    @Override
    public void close() throws IOException {
      output.close();
    }
  }
}
