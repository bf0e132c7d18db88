/**
 * The inside of {@link tap.formats.ParquetFormat}; not for direct use.
 *
 * <p>Reading goes from the {@code Footer} through a {@code ChunkReader} for each column, which
 * decodes a batch of values at a time, to the {@code RowReader}, which makes records of them.
 * Writing goes from the {@code RowWriter} through a {@code FieldWriter} for each field to a {@code
 * ChunkWriter} for each column. The numbers of Thrift fields are those of {@code parquet.thrift} in
 * the format's specification.
 */
@NullMarked
package tap.formats.internal.parquet;

import org.jspecify.annotations.NullMarked;
