package tap.formats.internal.parquet;

import tap.format.FormatException;

/** Holds one row to its limit, since a few bytes of a file can claim billions of values. */
final class RowSize {
  /** What a value is taken to cost beside its own bytes. */
  private static final int REFERENCE_BYTES = 4;

  private final int limit;
  private long size;

  RowSize(int limit) {
    this.limit = limit;
  }

  void startRow() {
    size = 0;
  }

  /** Counts one value of so many bytes. */
  void add(int bytes) throws FormatException {
    size += bytes;
    check(size);
  }

  /** Counts one item of a list or map. */
  void addItem() throws FormatException {
    add(REFERENCE_BYTES);
  }

  void check(long bytes) throws FormatException {
    if (bytes > limit) {
      throw new FormatException(
          "a row is larger than the limit of "
              + limit
              + " bytes. Raise ParquetFormat.maxRecordBytes");
    }
  }
}
