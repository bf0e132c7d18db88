package tap.internal.format;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tap.format.Format;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.type.RecordType;

/**
 * A format together with how its part files are stored. Made by {@link Format#gzipped()} and {@link
 * Format#withBarePartNames()}; Tap's file layer applies both settings.
 */
public record PartStyle(Format format, boolean gzip, boolean bareNames) implements Format {

  @Override
  public Format gzipped() {
    return new PartStyle(format, true, bareNames);
  }

  @Override
  public Format withBarePartNames() {
    return new PartStyle(format, gzip, true);
  }

  @Override
  public List<String> extensions() {
    return format.extensions();
  }

  @Override
  public void check(RecordType<?> type) {
    format.check(type);
  }

  @Override
  public <T> RecordReader<T> reader(
      InputFile file, long start, long end, RecordType<T> type, ReadContext context)
      throws IOException {
    return format.reader(file, start, end, type, context);
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context)
      throws IOException {
    return format.writer(out, type, context);
  }

  @Override
  public RecordType<?> typeOf(InputFile file) throws IOException {
    return format.typeOf(file);
  }
}
