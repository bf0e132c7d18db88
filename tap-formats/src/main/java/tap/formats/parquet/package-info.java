/**
 * The inside of {@link tap.formats.ParquetFormat}; not for direct use. A row is translated to and
 * from Avro's binary encoding, so Parquet files bind to record types by the same rules as Avro's.
 */
@NullMarked
package tap.formats.parquet;

import org.jspecify.annotations.NullMarked;
