package tap.formats;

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
import tap.format.avro.AvroFormat;
import tap.formats.parquet.ParquetFiles;
import tap.formats.parquet.ParquetOptions;
import tap.type.RecordType;

/**
 * Parquet files. Only the columns that the record type has are read, and large files are split by
 * row group. Needs the optional dependency {@code org.apache.parquet:parquet-hadoop}, but not
 * Hadoop.
 */
public final class ParquetFormat implements Format {
  private static final long serialVersionUID = 1L;
  private static final String MISSING =
      "Parquet needs a library that is not on the class path. Add the dependency org.apache.parquet:parquet-hadoop";

  private final ParquetOptions options;

  /** Snappy files with row groups of 16 MiB, nanosecond times, and decimals as text. */
  public ParquetFormat() {
    this(new ParquetOptions());
  }

  private ParquetFormat(ParquetOptions options) {
    this.options = options;
  }

  /** Compresses what is written with uncompressed, snappy, gzip or zstd. */
  public ParquetFormat codec(String name) {
    return new ParquetFormat(options.codec(name));
  }

  /** Sets the size of a row group, which a writer holds in memory. */
  public ParquetFormat rowGroupBytes(int bytes) {
    return new ParquetFormat(options.rowGroupBytes(bytes));
  }

  /**
   * Writes {@code BigDecimal} fields as DECIMAL columns, in place of text that keeps each value's
   * scale. A value with more digits is an error.
   */
  public ParquetFormat decimals(int precision, int scale) {
    return new ParquetFormat(options.decimals(precision, scale));
  }

  /**
   * Writes the times of a class in microseconds, which more tools read and which reach beyond the
   * years 1677 to 2262. A value with finer digits is an error.
   */
  public ParquetFormat microseconds() {
    return new ParquetFormat(options.microseconds());
  }

  /**
   * Avoids the column types that Spark refuses: times are in {@link #microseconds}, and UUIDs and
   * times of day are text.
   */
  public ParquetFormat forSpark() {
    return new ParquetFormat(options.forSpark());
  }

  /** Sets the largest record, page or footer; by default 256 MiB. */
  public ParquetFormat maxRecordBytes(int bytes) {
    return new ParquetFormat(options.maxRecordBytes(bytes));
  }

  /** Sets how deep records and columns may nest; by default 500. */
  public ParquetFormat maxDepth(int depth) {
    return new ParquetFormat(options.maxDepth(depth));
  }

  /** Lets a file name the classes of a package, as {@link AvroFormat#trustPackage} does. */
  public ParquetFormat trustPackage(String name) {
    return new ParquetFormat(options.trustPackage(name));
  }

  @Override
  public ParquetFormat forOwnFiles() {
    return new ParquetFormat(options.forOwnFiles());
  }

  @Override
  public List<String> extensions() {
    return List.of("parquet");
  }

  @Override
  public void check(RecordType<?> type) {
    if (!hasLibrary()) {
      throw new IllegalArgumentException(MISSING);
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
    requireLibrary(file.path());
    return ParquetFiles.reader(file, start, end, type, context, options);
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context)
      throws IOException {
    requireLibrary("");
    return ParquetFiles.writer(out, type, options);
  }

  @Override
  public RecordType<?> typeOf(InputFile file) throws IOException {
    return typeOf(List.of(file));
  }

  /** Generic records with every column that any of the files has. */
  @Override
  public RecordType<?> typeOf(List<InputFile> files) throws IOException {
    requireLibrary(files.get(0).path());
    return ParquetFiles.typeOf(files, options);
  }

  private static void requireLibrary(String path) throws FormatException {
    if (!hasLibrary()) {
      throw new FormatException(path, "", MISSING);
    }
  }

  private static boolean hasLibrary() {
    return ParquetFormat.class.getResource("/org/apache/parquet/hadoop/ParquetWriter.class")
        != null;
  }

  @Override
  public String toString() {
    return "Parquet";
  }
}
