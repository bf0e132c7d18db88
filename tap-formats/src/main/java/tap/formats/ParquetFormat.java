package tap.formats;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.format.avro.AvroBasedFormat;
import tap.formats.internal.parquet.ParquetOptions;
import tap.formats.internal.parquet.ParquetOptions.DecimalSize;
import tap.formats.internal.parquet.ParquetSchemas;
import tap.formats.internal.parquet.RowReader;
import tap.formats.internal.parquet.RowWriter;
import tap.internal.format.FieldNames;
import tap.internal.type.Projection;
import tap.type.RecordType;

/**
 * Parquet files. Only the columns that a phase uses are read, row groups that its filters rule out
 * are skipped, and large files are split by row group.
 *
 * <p>An option names a field of a nested record with dots, as in {@code "total.tax"}. The name of a
 * list or map stands for what it holds.
 */
public final class ParquetFormat extends AvroBasedFormat<ParquetFormat> {
  private static final long serialVersionUID = 1L;
  private static final List<String> CODECS = List.of("uncompressed", "snappy", "gzip", "zstd");
  private static final String EVERY_FIELD = "";

  private String codec = "snappy";
  private int rowGroupBytes = 16 << 20;
  private TreeMap<String, DecimalSize> decimals = new TreeMap<>();
  private TreeSet<String> nanoseconds = new TreeSet<>();

  /**
   * Snappy files with row groups of 16 MiB, timestamps in microseconds and decimals as {@code
   * DECIMAL(38, 18)}, all of which every tool reads. Tap reads such a decimal back with the scale
   * that it had. A value that its column cannot hold exactly is an error.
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

  /** Writes {@code BigDecimal} fields with this precision and scale, unless they have their own. */
  public ParquetFormat decimals(int precision, int scale) {
    return decimals(EVERY_FIELD, precision, scale);
  }

  /** Writes one field with this precision and scale. It is read back at that scale. */
  public ParquetFormat decimals(String field, int precision, int scale) {
    require(
        precision > 0 && scale >= 0 && scale <= precision,
        "A decimal's precision must be positive, and its scale from 0 to that");
    return withDecimals(List.of(field), new DecimalSize(precision, scale));
  }

  /**
   * Writes these {@code BigDecimal} fields, or all if none is named, as text. That holds any number
   * of digits, but other tools do not take it for a number.
   */
  public ParquetFormat decimalsAsText(String... fields) {
    return withDecimals(named(fields), new DecimalSize(0, 0));
  }

  private ParquetFormat withDecimals(List<String> fields, DecimalSize size) {
    ParquetFormat copy = copy();
    copy.decimals = new TreeMap<>(decimals);
    for (String field : fields) {
      copy.decimals.put(field, size);
    }
    return copy;
  }

  /** Writes all of a class's timestamps in microseconds, as by default. */
  public ParquetFormat microseconds() {
    ParquetFormat copy = copy();
    copy.nanoseconds = new TreeSet<>();
    return copy;
  }

  /**
   * Writes the timestamps of these fields, or of all if none is named, in nanoseconds, which Spark
   * does not read. A year outside 1677 to 2262 is an error.
   */
  public ParquetFormat nanoseconds(String... fields) {
    ParquetFormat copy = copy();
    copy.nanoseconds = new TreeSet<>(nanoseconds);
    copy.nanoseconds.addAll(named(fields));
    return copy;
  }

  private static List<String> named(String... fields) {
    return fields.length == 0 ? List.of(EVERY_FIELD) : List.of(fields);
  }

  private static void require(boolean valid, String problem) {
    if (!valid) {
      throw new IllegalArgumentException(problem);
    }
  }

  private ParquetOptions options() {
    return new ParquetOptions(codec, rowGroupBytes, decimals, nanoseconds, avroOptions());
  }

  @Override
  public List<String> extensions() {
    return List.of("parquet");
  }

  @Override
  public void check(RecordType<?> type) {
    Set<String> named = new TreeSet<>(decimals.keySet());
    named.addAll(nanoseconds);
    named.remove(EVERY_FIELD);
    if (!named.isEmpty()) {
      // The files of a partitioned output lack the fields that its folders hold.
      RecordType<?> whole = Projection.declared(type);
      Set<String> known = RowWriter.tunableFields(whole, options());
      named.removeAll(known);
      require(
          named.isEmpty(),
          "%s has no decimal or timestamp named %s. Those that it has: %s"
              .formatted(whole, String.join(" or ", named), known));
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
    return new RowReader<>(file, start, end, type, context, options());
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context)
      throws IOException {
    return new RowWriter<>(out, type, options());
  }

  @Override
  public RecordType<?> typeOf(List<InputFile> files) throws IOException {
    return ParquetSchemas.typeOf(files, options());
  }

  @Override
  public boolean hasField(InputFile file, String name) throws IOException {
    return FieldNames.includes(RowReader.columnNames(file, options()), name);
  }

  @Override
  public String toString() {
    return "Parquet";
  }
}
