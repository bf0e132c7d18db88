package tap.formats.internal.parquet;

import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import tap.internal.avro.AvroOptions;

/**
 * The settings of the Parquet format. A field is known by its dotted name, and the empty name
 * stands for every field that is not named.
 *
 * @param decimals how decimals are stored, where the user has said so
 * @param nanoseconds the fields whose timestamps are in nanoseconds
 * @param avro has the limits, and encodes the values that Parquet has no type for
 */
public record ParquetOptions(
    String codec,
    int rowGroupBytes,
    Map<String, DecimalSize> decimals,
    Set<String> nanoseconds,
    AvroOptions avro) {

  /** The precision and scale of a column of decimals. A precision of 0 stands for text. */
  public record DecimalSize(int precision, int scale) implements Serializable {}

  /** A page may hold smaller values before one of the largest size. */
  int maxPageBytes() {
    return (int) Math.min(Integer.MAX_VALUE - (1 << 17), avro.maxRecordBytes() + (4L << 20));
  }
}
