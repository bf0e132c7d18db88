package tap.formats;

import java.io.IOException;
import java.io.OutputStream;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.format.avro.AvroBasedFormat;
import tap.formats.parquet.ParquetFiles;
import tap.formats.parquet.ParquetOptions;
import tap.type.RecordType;

/**
 * Parquet files. Only the columns that the record type has are read, and large files are split by
 * row group. Needs the optional dependency {@code org.apache.parquet:parquet-hadoop}, but not
 * Hadoop.
 */
public final class ParquetFormat extends AvroBasedFormat<ParquetFormat> {
  private static final long serialVersionUID = 1L;
  private static final String MISSING =
      "Parquet needs a library that is not on the class path. Add the dependency org.apache.parquet:parquet-hadoop";

  private static final List<String> CODECS = List.of("uncompressed", "snappy", "gzip", "zstd");

  private String codec = "snappy";
  private int rowGroupBytes = 16 << 20;
  private int precision;
  private int scale;
  private @Nullable ChronoUnit unit;

  /**
   * Snappy files with row groups of 16 MiB, and decimals as text. A column of timestamps is in
   * microseconds, which every tool reads, unless one of the file's first values is finer.
   */
  public ParquetFormat() {}

  /** Compresses what is written with uncompressed, snappy, gzip or zstd. */
  public ParquetFormat codec(String name) {
    require(CODECS.contains(name), "The Parquet codec \"" + name + "\" is not one of " + CODECS);
    ParquetFormat copy = copy();
    copy.codec = name;
    return copy;
  }

  /** Sets the size of a row group, which a writer holds in memory. */
  public ParquetFormat rowGroupBytes(int bytes) {
    require(bytes > 0, "A row group must have at least 1 byte");
    ParquetFormat copy = copy();
    copy.rowGroupBytes = bytes;
    return copy;
  }

  /**
   * Writes {@code BigDecimal} fields as DECIMAL columns, in place of text that keeps each value's
   * scale. A value with more digits is an error.
   */
  public ParquetFormat decimals(int precision, int scale) {
    require(
        precision > 0 && scale >= 0 && scale <= precision,
        "A decimal's precision must be positive, and its scale from 0 to that");
    ParquetFormat copy = copy();
    copy.precision = precision;
    copy.scale = scale;
    return copy;
  }

  /** Always writes a class's timestamps in microseconds. A finer value is an error. */
  public ParquetFormat microseconds() {
    return timestampsIn(ChronoUnit.MICROS);
  }

  /**
   * Always writes a class's timestamps in nanoseconds, which Spark does not read. A year outside
   * 1677 to 2262 is an error.
   */
  public ParquetFormat nanoseconds() {
    return timestampsIn(ChronoUnit.NANOS);
  }

  private ParquetFormat timestampsIn(ChronoUnit chosen) {
    ParquetFormat copy = copy();
    copy.unit = chosen;
    return copy;
  }

  private static void require(boolean valid, String problem) {
    if (!valid) {
      throw new IllegalArgumentException(problem);
    }
  }

  private ParquetOptions options() {
    return new ParquetOptions(codec, rowGroupBytes, precision, scale, unit, this);
  }

  @Override
  public List<String> extensions() {
    return List.of("parquet");
  }

  @Override
  public void check(RecordType<?> type) {
    require(hasLibrary(), MISSING);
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
    return ParquetFiles.reader(file, start, end, type, context, options());
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context)
      throws IOException {
    requireLibrary("");
    return ParquetFiles.writer(out, type, options());
  }

  @Override
  public RecordType<?> typeOf(List<InputFile> files) throws IOException {
    requireLibrary(files.get(0).path());
    return ParquetFiles.typeOf(files, options());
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
