package tap.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.StagedRows;
import tap.spi.KeyLedger;
import tap.type.Row;
import tap.type.TypeException;

/** The staged records as a table's cells, which can be gone through any number of times. */
record SinkRecords<T>(String target, StagedRows<T> staged, RowEncoder encoder) {
  /** Takes a record's cells and its position, from 1. */
  interface CellVisitor {
    void visit(@Nullable Object[] cells, long number) throws SQLException, IOException;
  }

  private record Seen(@Nullable Object[] cells, long number) {}

  TableName table() {
    return encoder.table();
  }

  /** The columns of the cells: the {@link #others}, and then the {@link #key}. */
  List<SqlColumn> columns() {
    return encoder.columns();
  }

  List<SqlColumn> others() {
    return columns().subList(0, encoder.keyStart());
  }

  List<SqlColumn> key() {
    return columns().subList(encoder.keyStart(), columns().size());
  }

  List<@Nullable Object> keyOf(@Nullable Object[] cells) {
    return Arrays.asList(cells).subList(encoder.keyStart(), cells.length);
  }

  /** The key's cells as a value. The decimals 1.0 and 1.00 are the same key. */
  Row identityOf(@Nullable Object[] cells) {
    return Row.copyOf(
        keyOf(cells).stream()
            .map(cell -> cell instanceof BigDecimal number ? number.stripTrailingZeros() : cell)
            .toList());
  }

  String showKey(List<? extends @Nullable Object> values) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> key().get(i).show(values.get(i)))
        .collect(joining(", "));
  }

  void forEach(CellVisitor visitor) throws SQLException, IOException {
    staged.forEach((record, number) -> visitor.visit(encode(record, number), number));
  }

  private @Nullable Object[] encode(T record, long number) throws FormatException {
    try {
      return encoder.encode(record);
    } catch (TypeException e) {
      throw new FormatException(
          target, "record " + number, e.getMessage() + ". Nothing was written", e);
    }
  }

  /**
   * Refuses differing records with one key, whose outcome would depend on their order. One pass
   * compares hashes. Only if some clash does a second compare the records themselves.
   */
  void requireOneRowForEachKey() throws SQLException, IOException {
    Set<Long> suspects;
    try (KeyLedger ledger = KeyLedger.forKeys(staged.size(), staged.scratch())) {
      forEach(
          (cells, number) ->
              ledger.add(
                  keyHash(cells), hash(Arrays.asList(cells).subList(0, encoder.keyStart()))));
      suspects = ledger.conflicts();
    }
    if (!suspects.isEmpty()) {
      Map<Row, Seen> seen = new HashMap<>();
      forEach(
          (cells, number) -> {
            if (suspects.contains(keyHash(cells))) {
              Seen first = seen.putIfAbsent(identityOf(cells), new Seen(cells, number));
              if (first != null) {
                compare(first, new Seen(cells, number));
              }
            }
          });
    }
  }

  private void compare(Seen first, Seen second) throws FormatException {
    for (int i = 0; i < encoder.keyStart(); i++) {
      SqlColumn column = columns().get(i);
      if (hash(first.cells()[i]) != hash(second.cells()[i])) {
        throw new FormatException(
            target,
            "records " + first.number() + " and " + second.number(),
            ("they have the same primary key (%s) but differ: one has %s, the other %s. Nothing was"
                    + " written. Keep one of them")
                .formatted(
                    showKey(keyOf(first.cells())),
                    column.show(first.cells()[i]),
                    column.show(second.cells()[i])));
      }
    }
  }

  private long keyHash(@Nullable Object[] cells) {
    long hash = hash(identityOf(cells).toList());
    return hash == 0 ? 1 : hash;
  }

  private static long hash(@Nullable Object value) {
    if (value instanceof List<?> cells) {
      long hash = cells.size();
      for (Object cell : cells) {
        hash = KeyLedger.mix(hash, hash(cell));
      }
      return hash;
    } else if (value instanceof Long || value instanceof Integer) {
      return KeyLedger.mix(0, ((Number) value).longValue());
    } else if (value == null) {
      return 0;
    }
    byte[] bytes = value instanceof byte[] given ? given : value.toString().getBytes(UTF_8);
    return KeyLedger.mix(0, ByteBuffer.wrap(bytes));
  }
}
