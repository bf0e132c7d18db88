package tap.formats.parquet;

import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;
import tap.format.avro.AvroFormat;
import tap.type.RecordType;

/**
 * The settings of the Parquet format. Never changed once returned, and free of Parquet's classes.
 */
public final class ParquetOptions implements Serializable, Cloneable {
  private static final long serialVersionUID = 1L;
  private static final List<String> CODECS = List.of("uncompressed", "snappy", "gzip", "zstd");

  String codec = "snappy";
  int rowGroupBytes = 16 << 20;

  /** Zero when decimals are text. */
  int precision;

  int scale;
  boolean microseconds;

  /** Whether UUIDs and times of day are text. */
  boolean spark;

  int maxRecordBytes = 256 << 20;
  int maxDepth = RecordType.MAX_DEPTH;

  /** Binds rows to records, and knows which classes a file may name. */
  private AvroFormat binding = new AvroFormat();

  public ParquetOptions codec(String name) {
    return with(
        CODECS.contains(name),
        "The Parquet codec \"" + name + "\" is not one of " + CODECS,
        copy -> copy.codec = name);
  }

  public ParquetOptions rowGroupBytes(int bytes) {
    return with(
        bytes > 0, "A row group must have at least 1 byte", copy -> copy.rowGroupBytes = bytes);
  }

  public ParquetOptions decimals(int digits, int places) {
    return with(
        digits > 0 && places >= 0 && places <= digits,
        "A decimal's precision must be positive, and its scale from 0 to that",
        copy -> {
          copy.precision = digits;
          copy.scale = places;
        });
  }

  public ParquetOptions microseconds() {
    return with(true, "", copy -> copy.microseconds = true);
  }

  public ParquetOptions forSpark() {
    return microseconds().with(true, "", copy -> copy.spark = true);
  }

  public ParquetOptions maxRecordBytes(int bytes) {
    return with(bytes > 0, "A limit must be at least 1", copy -> copy.maxRecordBytes = bytes);
  }

  public ParquetOptions maxDepth(int depth) {
    return with(depth > 0, "A limit must be at least 1", copy -> copy.maxDepth = depth);
  }

  public ParquetOptions trustPackage(String name) {
    return with(true, "", copy -> copy.binding = binding.trustPackage(name));
  }

  public ParquetOptions forOwnFiles() {
    return with(true, "", copy -> copy.binding = binding.forOwnFiles());
  }

  AvroFormat avro() {
    return binding.maxRecordBytes(maxRecordBytes).maxDepth(maxDepth);
  }

  /** A page may hold smaller values before one of the largest size. */
  int maxPageBytes() {
    return (int) Math.min(Integer.MAX_VALUE - 64, maxRecordBytes + (4L << 20));
  }

  private ParquetOptions with(boolean valid, String problem, Consumer<ParquetOptions> change) {
    if (!valid) {
      throw new IllegalArgumentException(problem);
    }
    try {
      ParquetOptions copy = (ParquetOptions) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
