package tap.format.avro;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.avro.Schema;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.internal.avro.AvroFiles;
import tap.internal.avro.AvroOptions;
import tap.internal.avro.DatumDecoder;
import tap.internal.avro.DatumEncoder;
import tap.type.RecordType;

/**
 * Avro container files. Any record type can be written. A file is read by field name under Avro's
 * resolution rules, with its own schema, so a folder may hold files of several versions.
 */
public final class AvroFormat implements Format {
  private static final long serialVersionUID = 1L;

  private final AvroOptions options;

  /** Uncompressed files, with records of up to 256 MiB that nest up to 500 deep. */
  public AvroFormat() {
    this(new AvroOptions("null", 256 << 20, RecordType.MAX_DEPTH, List.of(), false));
  }

  private AvroFormat(AvroOptions options) {
    this.options = options;
  }

  /**
   * Compresses what is written: null, deflate, snappy, zstandard, bzip2 or xz. A reader takes the
   * codec from each file.
   */
  public AvroFormat codec(String name) {
    return new AvroFormat(options.with(name, options.maxRecordBytes(), options.maxDepth()));
  }

  /** Sets the largest record, and so the largest block, that is read or written. */
  public AvroFormat maxRecordBytes(int bytes) {
    return new AvroFormat(options.with(options.codec(), bytes, options.maxDepth()));
  }

  /** Sets how deep the records inside a record may nest. */
  public AvroFormat maxDepth(int depth) {
    return new AvroFormat(options.with(options.codec(), options.maxRecordBytes(), depth));
  }

  /**
   * Lets a file name the classes of a package in its {@code Object} fields. The packages of the
   * record type's own classes need no mention.
   */
  public AvroFormat trustPackage(String name) {
    return new AvroFormat(options.trusting(name));
  }

  @Override
  public AvroFormat forOwnFiles() {
    return new AvroFormat(options.forOwnFiles());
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
  public RecordType<?> typeOf(InputFile file) throws IOException {
    return typeOf(List.of(file));
  }

  /** Generic records with every field that any of the files has. */
  @Override
  public RecordType<?> typeOf(List<InputFile> files) throws IOException {
    return AvroFiles.typeOf(files);
  }

  @Override
  public <T> void join(List<InputFile> parts, OutputStream out, RecordType<T> type)
      throws IOException {
    if (!AvroFiles.appendBlocks(parts, out, type, options)) {
      Format.super.join(parts, out, type);
    }
  }

  /** Encodes single records under {@link RecordType#schema}, for a format that builds on Avro's. */
  public <T> AvroDatums.Encoder<T> encoder(RecordType<T> type) {
    return new AvroDatums.Encoder<>(new DatumEncoder(type, options));
  }

  /**
   * Decodes single records of a schema as a type, for a format that builds on Avro's.
   *
   * @param path the file, for messages
   * @throws FormatException if the schema does not resolve to the type
   */
  public <T> AvroDatums.Decoder<T> decoder(String path, Schema written, RecordType<T> type)
      throws FormatException {
    return new AvroDatums.Decoder<>(new DatumDecoder(path, written, type, options));
  }

  @Override
  public String toString() {
    return "Avro";
  }
}
