/**
 * TSV, CSV, JSON, EDN, Protobuf and Parquet. Each is chosen by file extension, or named with its
 * options: {@code pipe.format(new CsvFormat().delimiter(';'))}.
 */
@NullMarked
package tap.formats;

import org.jspecify.annotations.NullMarked;
