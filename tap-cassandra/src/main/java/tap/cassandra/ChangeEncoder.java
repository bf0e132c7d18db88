package tap.cassandra;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.StagedRows;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Turns records into changes to a table. Making one checks the type against the table. */
final class ChangeEncoder {
  private static final int MAX_KEY_BYTES = 65_535;

  private final CassandraTable table;
  private final List<TableSchema.Binding> bindings = new ArrayList<>();
  private final List<Encoder> encoders = new ArrayList<>();
  private final int keySize;
  private final int partitionKeySize;
  private final @Nullable Field timeField;
  private final @Nullable Field deleteField;

  ChangeEncoder(CassandraTable table, TableSchema schema, RecordType<?> type) {
    this.table = table;
    if (schema.columns().stream().anyMatch(column -> column.type().equals(DataTypes.COUNTER))) {
      throw new IllegalArgumentException(
          "it is a counter table, where a write that is retried would count twice."
              + " Add up in the pipeline, and write the totals to a bigint column");
    }
    timeField = option(type, "writeTime", table.writeTimeField, Kind.INSTANT, Kind.LONG);
    deleteField = option(type, "deleteWhen", table.deleteField, Kind.BOOLEAN);
    List<TableSchema.Binding> all =
        schema.bind(
            type,
            table,
            field ->
                table.deletesAll
                    || field.name().equals(table.writeTimeField)
                    || field.name().equals(table.deleteField));
    for (Column column : schema.columns()) {
      if (column.isKey() || !table.deletesAll) {
        add(column, all.stream().filter(each -> each.column().equals(column)).toList(), type);
      }
    }
    keySize = schema.primaryKey().size();
    partitionKeySize = schema.columns(Column.Role.PARTITION_KEY).size();
  }

  private static @Nullable Field option(
      RecordType<?> type, String option, @Nullable String name, Kind... kinds) {
    Field field = name == null ? null : TableSchema.field(type, name);
    if (field != null && !List.of(kinds).contains(field.type().kind())) {
      throw new IllegalArgumentException(
          "%s needs a field of the kind %s, but %s is %s"
              .formatted(
                  option,
                  Stream.of(kinds).map(Kind::label).collect(joining(" or ")),
                  name,
                  field.type()));
    }
    return field;
  }

  private void add(Column column, List<TableSchema.Binding> bound, RecordType<?> type) {
    if (bound.size() > 1) {
      throw new IllegalArgumentException(
          "the fields %s and %s both go to column %s. Keep one"
              .formatted(bound.get(0).field().name(), bound.get(1).field().name(), column.name()));
    }
    if (bound.isEmpty()) {
      if (column.isKey()) {
        throw new IllegalArgumentException(
            "%s has no field for %s, which is in the primary key. Add one"
                .formatted(type, column.name()));
      }
      return;
    }
    if (timeField != null && column.type() instanceof ListType && column.isOpenCollection()) {
      throw new IllegalArgumentException(
          "column "
              + column.name()
              + " is a list, whose elements double when a row is retried with the same write time."
              + " Make it frozen or a set, or do without writeTime");
    }
    try {
      encoders.add(Encoders.of(bound.get(0).field().type(), column.type()));
      bindings.add(bound.get(0));
    } catch (TypeException e) {
      throw bound.get(0).mismatch(e);
    }
  }

  /** The columns of a change's cells. */
  List<Column> columns() {
    return bindings.stream().map(TableSchema.Binding::column).toList();
  }

  /** Goes through the staged rows as changes. */
  void forEach(StagedRows<?> rows, StagedRows.Visitor<Change, IOException> visitor)
      throws IOException {
    rows.forEach((record, number) -> visitor.visit(encode(record, number), number));
  }

  /** Encodes the record that is {@code number} in the output, counting from 1. */
  Change encode(@Nullable Object record, long number) throws FormatException {
    if (record == null) {
      throw bad(number, "the record is null");
    }
    boolean deletes =
        table.deletesAll
            || (deleteField != null && deleteField.get(record) instanceof Boolean set && set);
    @Nullable ByteBuffer[] cells = new ByteBuffer[deletes ? keySize : bindings.size()];
    for (int i = 0; i < cells.length; i++) {
      Object value = bindings.get(i).field().get(record);
      try {
        cells[i] = value == null ? null : encoders.get(i).encode(value);
        if (i < keySize) {
          checkKey(cells[i]);
        }
      } catch (TypeException e) {
        throw bad(number, "column " + bindings.get(i).column().name() + ": " + e.getMessage());
      }
    }
    checkPartitionKey(cells, number);
    return new Change(
        cells, deletes, timeField == null ? Change.NOW : time(timeField, record, number));
  }

  private static void checkKey(@Nullable ByteBuffer cell) {
    if (cell == null) {
      throw new TypeException("it is null, but part of the primary key. Filter such rows out");
    } else if (cell.remaining() > MAX_KEY_BYTES) {
      throw new TypeException("it is longer than the 65,535 bytes that a key may have");
    }
  }

  /** Each part of a composite key takes three more bytes. */
  private void checkPartitionKey(@Nullable ByteBuffer[] cells, long number) throws FormatException {
    int bytes = partitionKeySize == 1 ? 0 : 3 * partitionKeySize;
    for (int i = 0; i < partitionKeySize; i++) {
      bytes += requireNonNull(cells[i]).remaining();
    }
    if (bytes == 0) {
      throw bad(number, "the partition key " + columns().get(0).name() + " cannot be empty");
    } else if (bytes > MAX_KEY_BYTES) {
      throw bad(number, "the partition key is longer than the 65,535 bytes that it may have");
    }
  }

  /** Nanoseconds are refused: cutting them could make a later row tie with an earlier one. */
  private long time(Field field, Object record, long number) throws FormatException {
    Object value = field.get(record);
    long micros = value instanceof Long given ? given : -1;
    if (value instanceof Instant instant
        && instant.equals(instant.truncatedTo(ChronoUnit.MICROS))
        && instant.getEpochSecond() >= 0
        && instant.getEpochSecond() < Long.MAX_VALUE / 1_000_000) {
      micros = instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    }
    if (micros < 0) {
      throw bad(
          number,
          "the write time %s is %s. It must be whole microseconds since 1970"
              .formatted(field.name(), value));
    }
    return micros;
  }

  private FormatException bad(long number, String reason) {
    return new FormatException(
        table.toString(), "record " + number, reason + ". Nothing was written");
  }
}
