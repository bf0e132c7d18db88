package tap.formats.parquet;

import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import tap.format.avro.AvroBasedFormat;

/**
 * The settings of the Parquet format, free of Parquet's classes.
 *
 * @param precision zero when decimals are text
 * @param unit that of timestamps; null when their values decide
 * @param avro binds rows to records, and has the limits
 */
public record ParquetOptions(
    String codec,
    int rowGroupBytes,
    int precision,
    int scale,
    @Nullable ChronoUnit unit,
    AvroBasedFormat<?> avro) {

  /** A page may hold smaller values before one of the largest size. */
  int maxPageBytes() {
    return (int) Math.min(Integer.MAX_VALUE - 64, avro.maxRecordBytes() + (4L << 20));
  }
}
