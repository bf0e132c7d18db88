package tap.formats.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.jspecify.annotations.Nullable;

/** A leaf column that is being read, and its place in the current row group. */
final class Column {
  final ColumnDescriptor descriptor;
  private @Nullable ColumnReader reader;
  private long left;

  Column(ColumnDescriptor descriptor) {
    this.descriptor = descriptor;
  }

  void start(Pages pages, @Nullable String createdBy) {
    left = pages.getTotalValueCount();
    reader =
        new ColumnReaderImpl(descriptor, pages, new PrimitiveConverter() {}, version(createdBy));
  }

  /** The library works around faults of some writers' versions. */
  private static VersionParser.@Nullable ParsedVersion version(@Nullable String createdBy) {
    try {
      return createdBy == null ? null : VersionParser.parse(createdBy);
    } catch (VersionParser.VersionParseException | RuntimeException unknownWriter) {
      return null;
    }
  }

  /** The reader, at a value that has not been consumed. */
  ColumnReader current() throws IOException {
    if (left <= 0) {
      throw new IOException("column " + name() + " has too few values");
    }
    return requireNonNull(reader);
  }

  /** Whether the optional and repeated fields down to this level are present. */
  boolean isDefined(int level) throws IOException {
    return current().getCurrentDefinitionLevel() >= level;
  }

  /** Whether the next value continues the list at this level. */
  boolean repeats(int level) throws IOException {
    return left > 0 && current().getCurrentRepetitionLevel() >= level;
  }

  void consume() throws IOException {
    current().consume();
    left--;
  }

  void checkFinished() throws IOException {
    if (left > 0) {
      throw new IOException("column " + name() + " has more values than its row group has rows");
    }
  }

  String name() {
    return String.join(".", descriptor.getPath());
  }
}
