package tap.examples;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.format.text.LineReader;
import tap.format.text.TextFormat;
import tap.format.text.TextOptions;
import tap.type.RecordType;

/** A user's own format, as the manual shows it: one {@code key=value} on each line. */
public final class SettingsFormat implements Format {
  private static final long serialVersionUID = 1;

  public record Setting(String key, String value) {}

  @Override
  public List<String> extensions() {
    return List.of("settings");
  }

  @Override
  public void check(RecordType<?> type) {
    if (type.javaClass() != Setting.class) {
      throw new IllegalArgumentException("a .settings file holds Setting, not " + type);
    }
  }

  @Override
  public boolean isSplittable(InputFile file, RecordType<?> type) {
    return true;
  }

  @Override
  public <T> RecordReader<T> reader(
      InputFile file, long start, long end, RecordType<T> type, ReadContext context)
      throws IOException {
    LineReader lines = new LineReader(file, start, end, TextOptions.DEFAULT, context);
    return new RecordReader<>() {
      @Override
      public boolean next() throws IOException {
        while (lines.next()) {
          if (lines.record().contains("=")) {
            return true;
          }
          context.reject(new FormatException(file.path(), position(), "no ="), lines.record());
        }
        return false;
      }

      @Override
      public T record() {
        return type.create(lines.record().split("=", 2));
      }

      @Override
      public String position() {
        return lines.position();
      }

      @Override
      public void close() throws IOException {
        lines.close();
      }
    };
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context) {
    RecordWriter<String> lines = new TextFormat().writer(out, RecordType.of(String.class), context);
    return new RecordWriter<>() {
      @Override
      public void write(T record) throws IOException {
        Setting setting = (Setting) record;
        if (setting.key() == null || setting.value() == null || setting.key().contains("=")) {
          throw new FormatException(setting + " would not be read back equal");
        }
        lines.write(setting.key() + "=" + setting.value());
      }

      @Override
      public void close() throws IOException {
        lines.close();
      }
    };
  }
}
