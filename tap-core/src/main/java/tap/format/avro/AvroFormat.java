package tap.format.avro;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.internal.avro.AvroFiles;
import tap.type.RecordType;

/**
 * Avro container files. Any record type can be written. A file is read by field name under Avro's
 * resolution rules, with its own schema, so a folder may hold files of several versions.
 */
public final class AvroFormat extends AvroBasedFormat<AvroFormat> {
  private static final long serialVersionUID = 1L;

  /** Uncompressed files, with records of up to 256 MiB that nest up to 500 deep. */
  public AvroFormat() {}

  /**
   * Compresses what is written: null, deflate, snappy, zstandard, bzip2 or xz. A reader takes the
   * codec from each file.
   */
  public AvroFormat codec(String name) {
    return with(options.with(name, maxRecordBytes(), maxDepth()));
  }

  @Override
  public List<String> extensions() {
    return List.of("avro");
  }

  @Override
  public void check(RecordType<?> type) {
    options.checkLibrary();
  }

  @Override
  public boolean isSplittable(InputFile file, RecordType<?> type) {
    return true;
  }

  @Override
  public <T> RecordReader<T> reader(
      InputFile file, long start, long end, RecordType<T> type, ReadContext context)
      throws IOException {
    return AvroFiles.reader(file, start, end, type, context, options);
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context)
      throws IOException {
    return AvroFiles.writer(out, type, options);
  }

  @Override
  public RecordType<?> typeOf(List<InputFile> files) throws IOException {
    return AvroFiles.typeOf(files);
  }

  @Override
  public <T> void join(List<InputFile> parts, OutputStream out, RecordType<T> type)
      throws IOException {
    if (!AvroFiles.appendBlocks(parts, out, type, options)) {
      super.join(parts, out, type);
    }
  }

  @Override
  public String toString() {
    return "Avro";
  }
}
